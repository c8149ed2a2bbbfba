// What the patched classes of the JDK call before they use a port, a process or the environment, or reflect.
// src/engine/instrument/hooks.rs says where.
package java.jarwin;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipFile;

public final class Hooks {
    /** Whether this JVM has listened on a port of the system's choosing, which its tests may then connect to. */
    private static boolean hasOwnPort;

    /** The probes of the classes whose members a mutant changes, by name. */
    private static final Map<String, Integer> REFLECTIONS = new HashMap<>();

    private Hooks() {}

    static void setUp() throws IOException {
        SystemPaths.setUp();
        for (int count = Wire.readInt(); count > 0; count--) {
            REFLECTIONS.put(Wire.readString(), Wire.readInt());
        }
    }

    /** Looks at the members of a class. The agent does so too, but only while it records. */
    public static void reflects(Object type) {
        names(type);
        Integer probe = type instanceof Class ? REFLECTIONS.get(((Class<?>) type).getName()) : null;
        if (probe != null && Probe.reached != null && !Thread.holdsLock(Recorder.class)) {
            Probe.infect(probe);
        }
    }

    /** Asks for a class by its name, or for its annotations. */
    public static void names(Object type) {
        if (Uses.classes != null && (type instanceof Class || type instanceof String)) {
            Uses.type(type instanceof Class ? ((Class<?>) type).getName() : (String) type);
        }
    }

    public static void misses(Object name) {
        if (Uses.classes != null && name instanceof String && !Uses.type((String) name)) {
            Uses.read(Uses.Source.MISSING_CLASS, (String) name, "");
        }
    }

    /** Reads or sets a field. The object of an instance field was got in a way that is seen already. */
    public static void accesses(Object field) {
        if (Modifier.isStatic(((Field) field).getModifiers())) {
            ClassTable.touch(((Field) field).getDeclaringClass());
        }
    }

    public static void readsVariable(Object name) {
        Uses.read(Uses.Source.VARIABLE, String.valueOf(name), "");
    }

    public static void listsVariables() {
        Uses.read(Uses.Source.VARIABLE_NAMES, "", "");
    }

    public static void readsEnvironment() {
        Uses.read(Uses.Source.ENVIRONMENT, "", "");
    }

    public static void readsEntry(Object jar, Object name) {
        Uses.entry(((ZipFile) jar).getName(), String.valueOf(name));
    }

    public static void listsEntries(Object jar) {
        readsEntry(jar, "");
    }

    /** Returns the command to run instead of {@code command}. */
    public static Object startProcess(Object command) {
        Experiments.refuseInScripts();
        Guard.uses(Traits.OUTSIDE);
        Uses.unseen();
        FileSandbox.prepareChildProcess();
        String[] arguments = ((String[]) command).clone();
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = (String) FileHooks.redirectArgument(arguments[index]);
        }
        return arguments;
    }

    public static void binds(int port) {
        Experiments.refuseInScripts();
        hasOwnPort |= port == 0;
        Uses.unseen();
        Guard.uses(port == 0 ? Traits.OUTSIDE : Traits.OUTSIDE | Traits.SHARED);
    }

    public static void connects() {
        Experiments.refuseInScripts();
        Uses.unseen();
        Guard.uses(hasOwnPort ? Traits.OUTSIDE : Traits.OUTSIDE | Traits.SHARED);
    }
}
