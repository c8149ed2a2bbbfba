// Turns what happens during a run into events for the coordinator.
// The time between two events is a segment, and each event starts with the segment that it ends.
package java.jarwin;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

public final class Recorder {
    /** How the coordinator may split a test or a group of tests. */
    public enum Kind {
        TEST,
        /** Its members are fixed, and each can run alone. */
        GROUP,
        /** Its members can run alone, but code decides which there are. */
        GENERATED,
        /** Its members may depend on each other, or cannot be selected. */
        INDIVISIBLE
    }

    private enum Tag {
        READY,
        CLASSES,
        FAULT,
        ENTER_CLASS,
        ENTER,
        LEAVE,
        INITIALISING,
        INITIALISED,
        SUSPECT,
        UNLOADABLE,
        DONE,
        USED,
        OBSERVED
    }

    private enum Ending {
        PASSED,
        SKIPPED,
        FAILED,
        OUT_OF_MEMORY
    }

    /** src/jvm/masking.rs truncates a message further, after it has masked secrets. */
    private static final int LONGEST_MESSAGE = 1000;

    private static final BitSet NONE = new BitSet();

    /** The keys of the open tests and groups, outermost first. */
    private static final List<String> OPEN = new ArrayList<>();

    private static Run run;
    private static Statics statics;
    /** In a baseline, as it was before the class. */
    private static JdkState jdkBefore;

    private static Kind classKind;
    private static String classRecipe;
    private static long startNanos;
    private static int startLoads;
    private static long checkedHits;
    private static long reportedHits;
    private static int uncheckedTraits;
    private static int runTraits;
    private static boolean ranAway;

    private Recorder() {}

    /** Whether names, kinds and recipes are wanted in full. */
    public static boolean isBaseline() {
        return run.isBaseline();
    }

    public static synchronized void describeClass(Kind kind, String recipe) {
        classKind = kind;
        classRecipe = recipe;
    }

    public static synchronized void enter(String key, String name, String recipe) {
        segment(Tag.ENTER, true);
        Wire.write(key);
        Wire.write(name);
        Wire.write(recipe);
        OPEN.add(key);
        if (run.careful) {
            Wire.flush();
        }
        startSegment();
    }

    public static synchronized void leave(String key, Kind kind, boolean skipped, Throwable failure) {
        leave(key, kind, "", skipped, failure);
    }

    private static void leave(String key, Kind kind, String recipe, boolean skipped, Throwable failure) {
        // A message is user code too, so get it inside the segment.
        String message = failure == null ? "" : describe(failure);
        if (failure != null && Worker.SHOWS_OUTPUT) {
            failure.printStackTrace();
        }
        segment(Tag.LEAVE, true);
        Ending ending = skipped ? Ending.SKIPPED : Ending.PASSED;
        if (failure != null) {
            ending = isOutOfMemory(failure) ? Ending.OUT_OF_MEMORY : Ending.FAILED;
        }
        Wire.write(key);
        Wire.write(kind.ordinal());
        Wire.write(recipe);
        Wire.write(ending.ordinal());
        Wire.write(message);
        OPEN.remove(key);
        if (failure != null && !run.muted.contains(key)) {
            Guard.stopping |= run.stopAtFailure;
            // The kill must get out even if what follows ends the JVM. A direct run ends at once anyway.
            if (run.careful || run.recipes.length == 0 || Direct.hasAfterAll) {
                Wire.flush();
            }
        }
        startSegment();
    }

    private static String describe(Throwable failure) {
        try {
            String text = failure.toString();
            return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text;
        } catch (Throwable t) {
            return failure.getClass().getName();
        }
    }

    private static boolean isOutOfMemory(Throwable failure) {
        for (int depth = 0; failure != null && depth < 8; depth++, failure = failure.getCause()) {
            if (failure instanceof OutOfMemoryError) {
                return true;
            }
        }
        return false;
    }

    static synchronized void begin(Run newRun, Statics watched) {
        run = newRun;
        statics = watched;
        if (run.isBaseline() && (Probe.reached == null || Probe.reached.length != run.probes)) {
            Probe.reached = new int[run.probes];
            Probe.infected = new boolean[run.probes];
        }
        Guard.active = run.mutant;
        Guard.enabled = run.enabled;
        Guard.stopping = false;
        Guard.hitWhileInitialising = false;
        Guard.hits = checkedHits = reportedHits = 0;
        runTraits = 0;
        ranAway = false;
        if (statics != null && !run.keepState) {
            statics.resetSettings();
        }
        jdkBefore = run.isBaseline() && statics != null ? new JdkState() : null;
        Threads.mark();
        startSegment();
    }

    static synchronized void enterClass(int framework) {
        Wire.write(Tag.ENTER_CLASS.ordinal());
        Wire.write(framework + 1);
        describeClass(Kind.GROUP, "");
        OPEN.add("");
        if (run.careful) {
            Wire.flush();
        }
    }

    static synchronized void leaveClass(Throwable failure) {
        // An OutOfMemoryError leaves the Platform without a word on the tests that were running.
        while (OPEN.size() > 1) {
            leave(OPEN.get(OPEN.size() - 1), Kind.TEST, "", false, failure);
            failure = null;
        }
        leave("", classKind, classRecipe, false, failure);
    }

    static void end() {
        int threads = (runTraits & (Traits.CHANCE | Traits.OUTSIDE)) != 0 ? Threads.leftBehind() : 0;
        synchronized (Recorder.class) {
            Guard.active = -1;
            Runaways.disarm();
            boolean restored = statics == null || statics.endRun(!run.keepState);
            if (!run.keepState) {
                FileSandbox.rollBack(ranAway);
            }
            Uses.INITIALISING.clear();
            Uses.report(Tag.USED.ordinal());
            Wire.write(Tag.DONE.ordinal());
            Wire.write(!restored || Guard.hitWhileInitialising);
            Wire.write(FileSandbox.hasPermanentDamage());
            Wire.write(Generation.escapedThrough);
            Wire.write(threads);
            Wire.write(Runtime.getRuntime().totalMemory());
            Wire.write(Runtime.getRuntime().maxMemory());
            Wire.write(jdkBefore == null ? NONE : jdkBefore.changes());
            Wire.flush();
            run = null;
        }
    }

    static synchronized void initialising(int holder) {
        if (run != null) {
            initEvent(Tag.INITIALISING, holder);
            Guard.initialising++;
            Runaways.allowFor(holder);
        }
    }

    static synchronized void initialised(int holder) {
        if (run != null) {
            initEvent(Tag.INITIALISED, holder);
            Guard.initialising = Math.max(Guard.initialising - 1, 0);
            if (statics != null) {
                statics.initialised(holder);
            }
        }
    }

    private static void initEvent(Tag tag, int holder) {
        if (run.isBaseline()) {
            segment(tag, false);
            Wire.write(holder);
            startSegment();
        } else if (statics != null) {
            statics.noteTouched();
        }
        Uses.report(Tag.USED.ordinal());
        Uses.INITIALISING.set(holder, tag == Tag.INITIALISING);
    }

    private static void startSegment() {
        long[] limit = OPEN.isEmpty() ? null : run.limits.get(OPEN.get(OPEN.size() - 1));
        Runaways.arm(limit == null ? run.limits.get("") : limit, run.patient);
        startLoads = ClassTable.loads;
        startNanos = System.nanoTime();
    }

    private static void segment(Tag tag, boolean checkState) {
        long nanos = System.nanoTime() - startNanos;
        Guard.hits += run.actsEverywhere ? 1 : 0;
        int trouble = Runaways.verdict();
        ranAway |= trouble != 0;
        String refusal = FileSandbox.takeRefusal();
        int traits = Guard.traits;
        Guard.traits = 0;
        uncheckedTraits |= traits;
        runTraits |= traits;
        BitSet touched = statics == null ? NONE : statics.noteTouched();
        BitSet changed = NONE;
        List<Long> fingerprints = new ArrayList<>();
        boolean kept = true;
        if (checkState) {
            boolean brokeInitialiser = Guard.initialising != 0;
            Guard.initialising = 0;
            if (brokeInitialiser) {
                Uses.report(Tag.USED.ordinal());
                Uses.INITIALISING.clear();
            }
            boolean mutated = Guard.enabled && Guard.hits != checkedHits;
            Guard.hitWhileInitialising |= brokeInitialiser && mutated;
            if (statics != null) {
                changed = statics.check(uncheckedTraits, mutated, run.fingerprints ? fingerprints : null);
                kept = !statics.isDirty();
                traits |= statics.overwritten ? Traits.OVERWRITES : 0;
            }
            boolean isSharedSetUp = run.setsUp && !run.cleansUp && OPEN.size() == 1;
            traits |= FileSandbox.endSegment(isSharedSetUp || !run.keepState && kept && !changed.isEmpty());
            checkedHits = Guard.hits;
            uncheckedTraits = 0;
        }
        boolean muted = !OPEN.isEmpty() && run.muted.contains(OPEN.get(OPEN.size() - 1));
        Guard.stopping |= !muted && (trouble != 0 || !refusal.isEmpty()) && run.stopAtFailure;

        Wire.write(tag.ordinal());
        Wire.write(nanos);
        Wire.write(Runaways.steps());
        Wire.write(Guard.hits - reportedHits);
        reportedHits = Guard.hits;
        Wire.write(Math.max(ClassTable.loads - startLoads, 0));
        Wire.write(traits);
        Wire.write(trouble);
        Wire.write(refusal);
        Wire.write(run.isBaseline() ? touched : NONE);
        Wire.write(changed);
        Wire.write(fingerprints.size());
        for (long fingerprint : fingerprints) {
            Wire.write(fingerprint);
        }
        Wire.write(kept);
        if (run.isBaseline()) {
            writeCoverage(Probe.reached, Probe.infected);
        }
        Wire.write(0);
    }

    private static void writeCoverage(int[] reached, boolean[] infected) {
        for (int slot = 0; slot < reached.length; slot++) {
            if (reached[slot] != 0 || infected[slot]) {
                Wire.write(slot + 1);
                Wire.write(reached[slot] & 0xFFFFFFFFL);
                Wire.write(infected[slot]);
                reached[slot] = 0;
                infected[slot] = false;
            }
        }
    }

    static synchronized void ready() {
        Wire.write(Tag.READY.ordinal());
        Wire.flush();
        Threads.startFlusher();
    }

    static synchronized void classes(byte[][] classes) {
        Wire.write(Tag.CLASSES.ordinal());
        Wire.write(classes.length);
        for (byte[] bytes : classes) {
            Wire.write(bytes);
        }
        Wire.flush();
    }

    static synchronized void observed(Sight sight) {
        Wire.write(Tag.OBSERVED.ordinal());
        sight.write();
    }

    static synchronized void fault() {
        Wire.write(Tag.FAULT.ordinal());
        Wire.flush();
    }

    static synchronized void suspect() {
        Wire.write(Tag.SUSPECT.ordinal());
    }

    static synchronized void unloadable(Throwable cause) {
        Wire.write(Tag.UNLOADABLE.ordinal());
        Wire.write(describe(cause));
    }

    /** A test that hangs never gets to the end of its run. */
    static synchronized void flush() {
        if (run != null) {
            for (int holder = 0; holder < Guard.TOUCHED.length; holder++) {
                Uses.HOLDERS.set(holder, Guard.TOUCHED[holder] || Uses.HOLDERS.get(holder));
            }
            Uses.report(Tag.USED.ordinal());
        }
        Wire.flush();
    }
}
