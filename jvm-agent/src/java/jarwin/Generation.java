// One life of the project's classes: a class loader, a thread, and the static state that goes with them.
// Generations nest, so that a warm one waits unharmed while a fresh one runs.
package java.jarwin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Generation implements Runnable {
    static volatile Generation current;
    /** The class that has made the real system class loader define a second copy of a project class, if any has. */
    static String escapedThrough = "";

    final ClassLoader loader;
    /** Null if state is not watched. */
    final Statics statics;
    /** By internal name: the versions that it loads instead of the installed ones. */
    final Map<String, ClassTable.Entry> versions;
    /** By name and recipe. */
    final Map<String, Direct> directClasses = new HashMap<>();

    private final List<Framework> frameworks = new ArrayList<>();
    private boolean frameworksFound;

    private Generation(ClassLoader loader, boolean watched, Map<String, ClassTable.Entry> versions) {
        this.loader = loader;
        this.versions = versions;
        statics = watched ? new Statics(loader) : null;
    }

    /** Serves the coordinator in a new generation, until it closes that. */
    static void open(Generation outer) throws Exception {
        boolean ownLoader = Wire.readBoolean();
        boolean watched = Wire.readBoolean();
        ClassLoader loader = ownLoader ? new ProjectLoader() : ProjectLoader.APPLICATION;
        Generation inner = new Generation(loader, watched, ClassTable.readVersions());
        inner.makeCurrent();
        // The baseline's files are still there if no other run has followed it.
        FileSandbox.rollBack(false);
        // A thread of its own leaves the thread-locals of other generations behind.
        Thread thread = new Thread(inner, "main");
        thread.setContextClassLoader(inner.loader);
        Thread.currentThread().setName("jarwin");
        thread.start();
        thread.join();
        Thread.currentThread().setName("main");
        if (ownLoader) {
            ((ProjectLoader) inner.loader).retire();
            if (watched) {
                inner.statics.release();
            }
        }
        FileSandbox.rollBack(false);
        if (outer != null) {
            outer.makeCurrent();
            outer.statics.resume();
        }
    }

    private void makeCurrent() {
        current = this;
        if (loader != ClassLoader.getSystemClassLoader()) {
            Host.setSystemClassLoader(loader);
        }
    }

    @Override
    public void run() {
        try {
            if (statics != null) {
                statics.resume();
            }
            Worker.serve(this);
        } catch (Throwable t) {
            Worker.fail(t);
        }
    }

    /** Called as any loader defines a class of the project, or a library's class that holds state. */
    static void defined(ClassLoader loader, String name, int holder, boolean own) {
        Generation generation = current;
        if (generation == null || generation.statics == null) {
            return;
        }
        if (own && loader == ProjectLoader.APPLICATION && loader != generation.loader) {
            escapedThrough = escapedThrough.isEmpty() ? caller() : escapedThrough;
        } else if (holder >= 0 && (loader == generation.loader || loader == ProjectLoader.APPLICATION)) {
            generation.statics.defined(holder, name.replace('/', '.'), own);
        }
    }

    private static String caller() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String name = frame.getClassName();
            if (!name.startsWith("java.") && !name.startsWith("jdk.") && !name.startsWith("sun.")) {
                return name;
            }
        }
        return "the JDK";
    }

    /** The adapters for the frameworks on the classpath. */
    List<Framework> frameworks() throws ReflectiveOperationException {
        if (!frameworksFound) {
            frameworksFound = true;
            adapt("org/junit/platform/launcher/Launcher", "Platform");
            if (!adapt("org/junit/runners/BlockJUnit4ClassRunner", "JUnit4")) {
                adapt("junit/framework/TestCase", "JUnit3");
            }
            adapt("org/testng/TestNG", "TestNg");
        }
        return frameworks;
    }

    private boolean adapt(String landmark, String adapter) throws ReflectiveOperationException {
        boolean present = loader.getResource(landmark + ".class") != null;
        if (present) {
            Class<?> type = Class.forName("jarwin.adapters." + adapter, true, loader);
            frameworks.add((Framework) type.getField("INSTANCE").get(null));
        }
        return present;
    }
}
