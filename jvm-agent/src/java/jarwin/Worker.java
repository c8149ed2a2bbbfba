// The agent's main loop: it carries out the coordinator's requests, one at a time.
// src/jvm/protocol.rs describes them.
package java.jarwin;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

public final class Worker {
    private static final int SET_UP = 0;
    private static final int READ = 1;
    private static final int INSTALL = 2;
    private static final int LEARN = 3;
    private static final int OPEN = 4;
    private static final int CLOSE = 5;
    private static final int RUN = 6;
    private static final int PLAY = 7;

    static final boolean SHOWS_OUTPUT = Boolean.getBoolean("jarwin.showOutput");

    static int holders;

    /** Test classes that are run on their own, and so not again as members of a suite. */
    public static Set<String> candidates = Collections.emptySet();

    private Worker() {}

    public static void main(String[] pipes) {
        try {
            Wire.open(pipes[0], pipes[1]);
            if (!SHOWS_OUTPUT) {
                System.setOut(new PrintStream(new Discard()));
                System.setErr(new PrintStream(new Discard()));
            }
            setLateProperties();
            Recorder.ready();
            serve(null);
        } catch (Throwable t) {
            fail(t);
        }
    }

    /** Surefire sets properties in a running JVM, where one such as user.language no longer changes the locale. */
    private static void setLateProperties() {
        String prefix = "jarwin.late.";
        // Both are fixed when first asked for, which Surefire has done by then.
        Locale.getDefault();
        Charset.defaultCharset();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith(prefix)) {
                System.setProperty(name.substring(prefix.length()), System.clearProperty(name));
            }
        }
    }

    /** Returns when the coordinator closes the generation. */
    static void serve(Generation generation) throws Exception {
        while (true) {
            switch (Wire.readTag()) {
                case SET_UP:
                    setUp();
                    break;
                case READ:
                    read();
                    break;
                case INSTALL:
                    ClassTable.install();
                    break;
                case LEARN:
                    Runaways.learn();
                    break;
                case OPEN:
                    Generation.open(generation);
                    break;
                case CLOSE:
                    return;
                case RUN:
                    new Run().execute(generation);
                    break;
                case PLAY:
                    Experiments.serve(generation);
                    break;
                default:
                    Runtime.getRuntime().halt(0);
            }
        }
    }

    private static void setUp() throws IOException {
        holders = Wire.readInt();
        Runaways.setUp(holders);
        candidates = new HashSet<>(Arrays.asList(Wire.readStrings()));
        ProjectLoader.configure(Wire.readStrings(), new HashSet<>(Arrays.asList(Wire.readStrings())));
        Hooks.setUp();
        ClassTable.open(Wire.readString());
        FileSandbox.setUp();
        Uses.setUp();
    }

    private static void read() throws IOException {
        String[] names = Wire.readStrings();
        byte[][] classes = new byte[names.length][];
        byte[] chunk = new byte[1 << 16];
        for (int i = 0; i < names.length; i++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (InputStream in = ProjectLoader.APPLICATION.getResourceAsStream(names[i] + ".class")) {
                for (int n; in != null && (n = in.read(chunk)) >= 0; ) {
                    bytes.write(chunk, 0, n);
                }
            }
            classes[i] = bytes.toByteArray();
        }
        Recorder.classes(classes);
    }

    /** A fault of the agent's own. The coordinator shows what the JVM printed last. */
    static void fail(Throwable fault) {
        fault.printStackTrace(new PrintStream(new FileOutputStream(FileDescriptor.err), true));
        Recorder.fault();
        Runtime.getRuntime().halt(1);
    }

    private static final class Discard extends OutputStream {
        @Override
        public void write(int b) {}

        @Override
        public void write(byte[] bytes, int offset, int length) {}
    }
}
