// What differs between Linux, macOS and Windows in the paths that the hooks see.
// src/platform has the rest of what differs.
package java.jarwin;

import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

final class SystemPaths {
    private static final boolean WINDOWS = File.separatorChar == '\\';
    static final String DESCRIPTORS = "/proc/self/fd/";
    private static final Charset ENCODING = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

    /** java.nio puts these before a long path on Windows, and older JDKs cannot parse them. */
    private static final String LONG_PREFIX = "\\\\?\\";

    private static final String LONG_SHARE_PREFIX = LONG_PREFIX + "UNC\\";
    /** Below MAX_PATH, with room for a file name in a directory. */
    private static final int MAX_SHORT_PATH_LENGTH = 247;

    /** The directories of directory streams, by descriptor, where there is no /proc. */
    private static final Map<Integer, Path> OPEN_DIRECTORIES = new ConcurrentHashMap<>();

    private static boolean hasProc;

    private SystemPaths() {}

    /** Call it before the hooks are installed, since it reads the file system. */
    static void setUp() {
        hasProc = new File(DESCRIPTORS).isDirectory();
    }

    /** {@code path} is a File, a Path, a String or a byte array, as the JDK passes them to the operating system. */
    static String toText(Object path) {
        if (path instanceof byte[]) {
            return new String((byte[]) path, ENCODING);
        }
        String text = path instanceof File ? ((File) path).getPath() : String.valueOf(path);
        if (WINDOWS && text.startsWith(LONG_PREFIX)) {
            boolean isShare = text.startsWith(LONG_SHARE_PREFIX);
            return isShare ? "\\\\" + text.substring(LONG_SHARE_PREFIX.length()) : text.substring(LONG_PREFIX.length());
        }
        return text;
    }

    static Path toPath(Object path) {
        if (path instanceof Path) {
            return (Path) path;
        }
        // java.io encodes a character that the encoding lacks as a question mark, where java.nio throws.
        return Paths.get(WINDOWS ? toText(path) : new String(toText(path).getBytes(ENCODING), ENCODING));
    }

    /** Returns {@code path} in the type of {@code model}. */
    static Object convertLike(Object model, Path path) {
        String text = path.toString();
        if (model instanceof String) {
            return WINDOWS && text.length() > MAX_SHORT_PATH_LENGTH ? LONG_PREFIX + text : text;
        }
        return model instanceof byte[] ? text.getBytes(ENCODING) : model instanceof File ? new File(text) : path;
    }

    static boolean isWindowsDevice(Object path) {
        if (!WINDOWS) {
            return false;
        }
        String name = new File(toText(path)).getName();
        return toText(path).startsWith("\\\\.\\") || name.equalsIgnoreCase("NUL") || name.equalsIgnoreCase("CON");
    }

    /** Whether {@code path}, which has no links, names an open descriptor or a kernel interface and not a file. */
    static boolean isVirtual(Path path) {
        return !WINDOWS && (path.startsWith("/proc") || path.startsWith("/dev/fd"));
    }

    static void registerDirectory(Path directory, int descriptor) {
        OPEN_DIRECTORIES.put(descriptor, directory.toAbsolutePath());
    }

    /** Returns the path of {@code name} in the open {@code directory}. A negative descriptor is AT_FDCWD. */
    static Path resolveAt(int directory, Object name) {
        if (directory < 0) {
            return toPath(name);
        }
        return (hasProc ? Paths.get(DESCRIPTORS + directory) : OPEN_DIRECTORIES.get(directory)).resolve(toPath(name));
    }
}
