// Tells the cache what a run has depended on: classes, files, entries of jars and environment variables.
// src/engine/cache/reads.rs decides what each of them means.
package java.jarwin;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class Uses {
    /** As Source in src/jvm/protocol.rs. */
    enum Source {
        ATTRIBUTES,
        MODIFICATION_TIME,
        CONTENT,
        LISTING,
        ENTRY,
        VARIABLE,
        VARIABLE_NAMES,
        ENVIRONMENT,
        MISSING_CLASS,
        TEMPORARY,
        UNSEEN
    }

    /** The parts of the JDK that hand on what they read, and keep none of it for the next test. */
    private static final String[] MESSENGERS = {
        "java.jarwin.", "java.lang.", "java.io.", "java.nio.", "java.net.", "java.security.AccessController",
        "java.util.zip.", "java.util.jar.", "java.util.stream.", "java.util.Collections", "java.util.Scanner",
        "java.util.ServiceLoader", "javax.xml.parsers.", "jdk.internal.", "jdk.nio.", "sun.misc.", "sun.net.", "sun.nio.",
        "sun.reflect.", "com.sun.org.apache.", "jarwin.adapters.", "kotlin.io.", "org.junit.jupiter.params.", "org.assertj."
    };

    private static final String CLASS_FILE = ".class";

    /** By a class's number. Null unless there is a cache. */
    static boolean[] classes;

    private static final Map<String, Integer> NUMBERS = new HashMap<>();
    private static final Set<String> LIBRARIES = new HashSet<>();
    private static String[] roots;
    private static String temporary;
    private static final String JAVA_HOME = System.getProperty("java.home");

    /** Whether a native library has been loaded. Any later test may call it, and no hook sees what it reads. */
    private static volatile boolean hasNativeCode;

    /** Since the last report. Each read is a source, a path and an entry, and has the class that may have kept it. */
    private static final Map<List<Object>, String> READS = new LinkedHashMap<>();

    /** These two are guarded by Recorder's lock. */
    static final BitSet HOLDERS = new BitSet();

    static final BitSet INITIALISING = new BitSet();

    private Uses() {}

    static void setUp() throws IOException {
        if (!Wire.readBoolean()) {
            return;
        }
        for (String name : Wire.readStrings()) {
            NUMBERS.put(name, NUMBERS.size());
        }
        roots = Wire.readStrings();
        LIBRARIES.addAll(Arrays.asList(Wire.readStrings()));
        temporary = Wire.readString();
        // Loads now what the hooks need.
        read(Source.values()[0], "", "");
        classes = new boolean[NUMBERS.size()];
    }

    /** Returns whether it is a class of the project or its tests. */
    static boolean type(String binaryName) {
        Integer number = classes == null ? null : NUMBERS.get(binaryName);
        if (number != null) {
            classes[number] = true;
        }
        return number != null;
    }

    static void file(Source source, String path) {
        if (classes == null || LIBRARIES.contains(path) || FileSandbox.isActiveThread()) {
            return;
        }
        if (isNativeLibrary(path)) {
            hasNativeCode = true;
        }
        for (String root : roots) {
            if (path.startsWith(root + File.separator) && isClassFile(path.substring(root.length() + 1))) {
                return;
            }
        }
        if (path.startsWith(temporary)) {
            read(Source.TEMPORARY, "", "");
        } else {
            read(path.startsWith(SystemPaths.DESCRIPTORS) ? Source.UNSEEN : source, path, "");
        }
    }

    /** The JDK checks that a library exists before it loads it. JNA extracts its own under a temporary name. */
    private static boolean isNativeLibrary(String path) {
        boolean isLibrary = path.endsWith(".so") || path.endsWith(".dll") || path.endsWith(".dylib")
                || path.endsWith(".jnilib") || path.endsWith(".tmp") && path.contains(File.separator + "jna");
        return isLibrary && !path.startsWith(JAVA_HOME);
    }

    /** The empty name stands for all entries. */
    static void entry(String jar, String name) {
        boolean isRoot = classes != null && Arrays.asList(roots).contains(jar);
        if (!isRoot) {
            file(Source.CONTENT, jar);
        } else if (!isClassFile(name)) {
            read(Source.ENTRY, jar, name);
        }
    }

    /** Loaders look for every class in every root. Those that none has end in an exception, which has its own hook. */
    private static boolean isClassFile(String name) {
        if (!name.endsWith(CLASS_FILE) || name.endsWith("-info" + CLASS_FILE)) {
            return false;
        }
        type(name.substring(0, name.length() - CLASS_FILE.length()).replace(File.separatorChar, '.').replace('/', '.'));
        return true;
    }

    /** Something that no hook can follow, such as the network or another process. */
    static void unseen() {
        read(Source.UNSEEN, "", "");
    }

    static void read(Source source, String path, String entry) {
        List<Object> read = Arrays.asList(source, path, entry);
        synchronized (READS) {
            if (classes == null || READS.containsKey(read)) {
                return;
            }
        }
        String keeper = source == Source.TEMPORARY || source == Source.UNSEEN ? "" : keeper(source);
        if (keeper != null) {
            synchronized (READS) {
                READS.put(read, keeper);
            }
        }
    }

    /** The class that reads on the project's behalf, or the empty string. Null if it is only a step in reading a jar. */
    private static String keeper(Source source) {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String name = frame.getClassName();
            if (frame.getMethodName().equals("getManEntry")
                    || source == Source.CONTENT && name.equals("java.util.zip.ZipFile$Source")) {
                return null;
            }
            if (NUMBERS.containsKey(name)) {
                return "";
            }
            if (!isMessenger(name) || frame.getMethodName().equals("<clinit>")) {
                return name;
            }
        }
        return "java.lang.Thread";
    }

    private static boolean isMessenger(String name) {
        for (String prefix : MESSENGERS) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Writes an event with all since the last one. It counts for the run, and for the initialisers that are running. */
    static void report(int tag) {
        if (classes == null) {
            return;
        }
        if (hasNativeCode) {
            unseen();
        }
        BitSet used = new BitSet();
        for (int number = 0; number < classes.length; number++) {
            if (classes[number]) {
                classes[number] = false;
                used.set(number);
            }
        }
        synchronized (READS) {
            if (used.isEmpty() && HOLDERS.isEmpty() && READS.isEmpty()) {
                return;
            }
            Wire.write(tag);
            Wire.write(used);
            Wire.write(HOLDERS);
            Wire.write(INITIALISING);
            Wire.write(READS.size());
            for (Map.Entry<List<Object>, String> read : READS.entrySet()) {
                Wire.write(((Source) read.getKey().get(0)).ordinal());
                Wire.write((String) read.getKey().get(1));
                Wire.write((String) read.getKey().get(2));
                Wire.write(read.getValue());
            }
            READS.clear();
        }
        HOLDERS.clear();
    }
}
