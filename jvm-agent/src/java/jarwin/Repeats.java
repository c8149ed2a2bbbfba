// Proves that a loop will never end: within one call of its method it comes back to the same locals and heap,
// and has used nothing else on the way. Anything that it cannot see into makes it give up.
package java.jarwin;

import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class Repeats {
    /** Skips the short inner loops of the endless one. */
    private static final int LAPS_BEFORE_SAMPLING = 24;

    private static final int SAMPLES_PER_LOOP = 8;
    private static final int SAMPLES = 24;
    private static final int LARGEST_STATE = 3_000;

    private final Thread thread = Thread.currentThread();
    private final Statics statics;
    private final Map<Integer, Map<Integer, Loop>> loopsByMethod = new HashMap<>();
    private final List<Object> references = new ArrayList<>();
    private final int uses = Guard.uses;
    private long primitives;
    private int samplesLeft = SAMPLES;

    private static final class Loop {
        final Set<Long> states = new HashSet<>();
        int laps;
        boolean repeated;
    }

    private Repeats(Statics statics) {
        this.statics = statics;
    }

    /** Null where a proof would need state that is not watched. */
    static Repeats watch() {
        Statics statics = Generation.current.statics;
        boolean possible = statics != null && Guard.initialising == 0 && Threads.alone();
        return possible ? new Repeats(statics) : null;
    }

    /** Adding to one of these always works, whatever it holds, until memory runs out. */
    static Object standInFor(Object sink) {
        Class<?> type = sink == null ? null : sink.getClass();
        boolean isPlain = type == StringBuilder.class
                || type == StringBuffer.class
                || type == ArrayList.class
                || type == LinkedList.class
                || type == StringWriter.class
                || type == ByteArrayOutputStream.class;
        return isPlain ? type : sink;
    }

    boolean isHopeful() {
        if (Guard.uses != uses || Thread.currentThread() != thread) {
            samplesLeft = 0;
        }
        return samplesLeft > 0;
    }

    void entered(int method) {
        loopsByMethod.remove(method);
    }

    void local(long bits) {
        primitives = Fingerprint.mix(primitives, bits);
    }

    void local(Object value) {
        references.add(value);
    }

    /** Whether the state, with the locals passed since the last lap, proves a repeat. */
    boolean lap(int method, int index) {
        try {
            return isHopeful() && repeats(loop(method, index));
        } finally {
            references.clear();
            primitives = 0;
        }
    }

    private Loop loop(int method, int index) {
        if (!loopsByMethod.containsKey(method)) {
            loopsByMethod.put(method, new HashMap<>());
        }
        Map<Integer, Loop> loops = loopsByMethod.get(method);
        if (!loops.containsKey(index)) {
            loops.put(index, new Loop());
        }
        return loops.get(index);
    }

    private boolean repeats(Loop loop) {
        if (++loop.laps < LAPS_BEFORE_SAMPLING || loop.laps >= LAPS_BEFORE_SAMPLING + SAMPLES_PER_LOOP) {
            return false;
        }
        samplesLeft--;
        Fingerprint state = new Fingerprint(LARGEST_STATE, false);
        for (Object reference : references) {
            state.add(reference);
        }
        statics.addTouchedTo(state);
        if (!state.isComplete() || state.hasHiddenState()) {
            samplesLeft = 0;
            return false;
        }
        // The jump's own operands are not part of the sample. A second repeat shows that they repeat too.
        boolean again = loop.repeated;
        loop.repeated = !loop.states.add(Fingerprint.mix(state.value(), primitives));
        return again && loop.repeated;
    }
}
