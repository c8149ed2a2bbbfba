// What the patched classes of the JDK call before they pass a path to the operating system.
// Each hook returns the path to pass instead, in the same type. src/engine/instrument/hooks.rs has the call sites.
package java.jarwin;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

public final class FileHooks {
    /** O_WRONLY and O_RDWR, on every Unix. */
    private static final int UNIX_WRITE_FLAGS = 3;
    /** GENERIC_WRITE and FILE_WRITE_DATA. */
    private static final int WINDOWS_WRITE_ACCESS = 0x40000000 | 0x2;
    /** DELETE and FILE_WRITE_ATTRIBUTES. */
    private static final int WINDOWS_ATTRIBUTE_ACCESS = 0x10000 | 0x100;
    /** FILE_FLAG_DELETE_ON_CLOSE. */
    private static final int WINDOWS_DELETE_ON_CLOSE = 0x04000000;
    /** RandomAccessFile.O_RDWR. */
    private static final int RANDOM_ACCESS_WRITE = 2;
    /** ZipFile.OPEN_DELETE. */
    private static final int ZIP_DELETE = 4;

    /** Whether the path that this thread is canonicalizing was in the mirror as given, as a relative one is. */
    private static final ThreadLocal<Boolean> CANONICALIZES_MIRRORED_PATH = new ThreadLocal<>();

    /** The path of each object with file attributes, if there is a cache. */
    private static final Map<Object, String> ATTRIBUTE_OWNERS = Collections.synchronizedMap(new WeakHashMap<>());

    private FileHooks() {}

    public static Object readContent(Object path) {
        return readFile(path, FileOperation.READ, Uses.Source.CONTENT);
    }

    public static Object readDirectory(Object path) {
        return readFile(path, FileOperation.READ, Uses.Source.LISTING);
    }

    /** The JDK may then open the directory as it does a file. */
    public static void prepareListing(Object path) {
        readDirectory(path);
    }

    public static Object readAttributes(Object path) {
        return readFile(path, FileOperation.READ, Uses.Source.ATTRIBUTES);
    }

    public static Object readLink(Object path) {
        return readFile(path, FileOperation.READ_LINK, Uses.Source.ATTRIBUTES);
    }

    public static Object readLinkAt(Object name, int directory) {
        return applyAt(name, directory, FileOperation.READ_LINK);
    }

    public static Object readModificationTime(Object path) {
        return readFile(path, FileOperation.READ, Uses.Source.MODIFICATION_TIME);
    }

    /** The JDK is about to fill {@code attributes} with those of {@code path}. */
    public static void registerAttributes(Object path, Object attributes) {
        if (Uses.classes != null && !FileSandbox.isActiveThread()) {
            ATTRIBUTE_OWNERS.put(attributes, SystemPaths.toText(path));
        }
    }

    public static void readTimeOfAttributes(Object attributes) {
        String path = Uses.classes == null ? null : ATTRIBUTE_OWNERS.get(attributes);
        if (path != null) {
            Uses.file(Uses.Source.MODIFICATION_TIME, path);
        }
    }

    public static Object canonicalizePath(Object path) {
        Object redirected = redirectPath(path, FileOperation.CANONICALIZE);
        if (FileSandbox.hasRedirects() && !FileSandbox.isActiveThread()) {
            CANONICALIZES_MIRRORED_PATH.set(redirected == path || FileSandbox.isInMirror(SystemPaths.toPath(path)));
        }
        return redirected;
    }

    /** Hides the mirror in the result of canonicalizing a path that was redirected into it. */
    public static Object restoreCanonicalPath(Object result) {
        if (!FileSandbox.hasRedirects() || FileSandbox.isActiveThread() || Boolean.TRUE.equals(CANONICALIZES_MIRRORED_PATH.get())) {
            return result;
        }
        return SystemPaths.convertLike(result, FileSandbox.toOriginalPath(SystemPaths.toPath(result)));
    }

    public static Object writeContent(Object path) {
        return redirectPath(path, FileOperation.WRITE);
    }

    public static Object setAttributes(Object path) {
        return redirectPath(path, FileOperation.SET_ATTRIBUTES);
    }

    public static void prepareAttributeAccess(Object path) {
        setAttributes(path);
    }

    public static Object setLinkAttributes(Object path) {
        return redirectPath(path, FileOperation.SET_LINK_ATTRIBUTES);
    }

    public static Object setAttributesAt(Object name, int directory) {
        return applyAt(name, directory, FileOperation.SET_ATTRIBUTES);
    }

    public static Object createEntry(Object path) {
        return redirectPath(path, FileOperation.CREATE);
    }

    public static Object createDirectory(Object path) {
        return redirectPath(path, FileOperation.CREATE_DIRECTORY);
    }

    public static Object deleteEntry(Object path) {
        return redirectPath(path, FileOperation.DELETE);
    }

    public static Object deleteEntryAt(Object name, int directory) {
        return applyAt(name, directory, FileOperation.DELETE);
    }

    public static Object renameEntry(Object path) {
        return redirectPath(path, FileOperation.RENAME);
    }

    public static Object renameEntryAt(Object name, int directory) {
        return applyAt(name, directory, FileOperation.RENAME);
    }

    public static Object openFile(Object path, int flags) {
        return (flags & UNIX_WRITE_FLAGS) != 0 ? writeContent(path) : readContent(path);
    }

    /** A SecureDirectoryStream changes attributes through a descriptor that it opens read-only. */
    public static Object openFileAt(Object name, int directory, int flags) {
        return applyAt(name, directory, (flags & UNIX_WRITE_FLAGS) != 0 ? FileOperation.WRITE : FileOperation.SET_ATTRIBUTES);
    }

    public static Object openRandomAccessFile(Object path, int mode) {
        Object readable = readContent(path);
        return (mode & RANDOM_ACCESS_WRITE) != 0 ? writeContent(path) : readable;
    }

    public static Object openZipFile(Object path, int mode) {
        return (mode & ZIP_DELETE) != 0 ? deleteEntry(path) : redirectPath(path, FileOperation.READ);
    }

    public static Object openWindowsFile(Object path, int access) {
        if ((access & WINDOWS_WRITE_ACCESS) != 0) {
            return writeContent(path);
        }
        return (access & WINDOWS_ATTRIBUTE_ACCESS) != 0 ? setAttributes(path) : readContent(path);
    }

    public static Object applyWindowsFlags(Object path, int flags) {
        return (flags & WINDOWS_DELETE_ON_CLOSE) != 0 ? deleteEntry(path) : path;
    }

    /** {@code pattern} is a path, or a directory followed by an asterisk. */
    public static Object findWindowsFiles(Object pattern) {
        String text = (String) pattern;
        return text.endsWith("\\*") ? readDirectory(text.substring(0, text.length() - 1)) + "\\*" : readLink(text);
    }

    /** A listing on Windows has the attributes of the placeholders. Without them, the JDK reads each file's. */
    public static Object filterListedAttributes(Object attributes) {
        return FileSandbox.hasRedirects() ? null : attributes;
    }

    public static void registerDirectoryStream(Object directory, int descriptor) {
        SystemPaths.registerDirectory((Path) directory, descriptor);
    }

    /** Lets a child process or a dynamic linker find a file that a test has written. */
    public static Object redirectArgument(Object argument) {
        boolean isPath = argument != null && FileSandbox.hasRedirects() && new File(argument.toString()).isAbsolute();
        if (isPath && (argument instanceof String || argument instanceof Path)) {
            return redirectPath(argument, FileOperation.READ);
        }
        return argument;
    }

    private static Object readFile(Object path, FileOperation operation, Uses.Source source) {
        Object redirected = redirectPath(path, operation);
        if (FileSandbox.hasLeftovers()) {
            try {
                FileSandbox.checkLeftoverRead(SystemPaths.toPath(redirected), source == Uses.Source.LISTING);
            } catch (InvalidPathException e) {
                return path;
            }
        }
        if (Uses.classes != null) {
            Uses.file(source, SystemPaths.toText(path));
        }
        return redirected;
    }

    /** Applies {@code operation} to {@code name} in the open {@code directory}. An absolute result overrides the descriptor. */
    private static Object applyAt(Object name, int directory, FileOperation operation) {
        if (FileSandbox.isActiveThread()) {
            return name;
        }
        Path path = SystemPaths.resolveAt(directory, name);
        if (directory >= 0) {
            Uses.unseen();
        }
        Object redirected = redirectPath(path, operation);
        return redirected == path ? name : SystemPaths.convertLike(name, (Path) redirected);
    }

    private static Object redirectPath(Object path, FileOperation operation) {
        if (FileSandbox.isTransparent(operation) || SystemPaths.isWindowsDevice(path)) {
            return path;
        }
        try {
            Path parsed = SystemPaths.toPath(path);
            Path redirected = FileSandbox.redirectPath(parsed, operation);
            return redirected == parsed ? path : SystemPaths.convertLike(path, redirected);
        } catch (InvalidPathException e) {
            // The operating system rejects it too, and the JDK throws its usual exception.
            return path;
        }
    }
}
