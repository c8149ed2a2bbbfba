// One request to play scripts, each with or without a mutant, under the protections that tests have.
// A script has inputs that nobody chose, so it also gets no ports and no processes.
package java.jarwin;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class Experiments {
    private static volatile boolean hasPlayed;

    private Experiments() {}

    /** Reads the whole request first, since the coordinator reads no answer while it writes. */
    static void serve(Generation generation) throws IOException {
        hasPlayed = true;
        Getters.learn();
        List<Runnable> experiments = new ArrayList<>();
        for (int scripts = Wire.readInt(); scripts > 0; scripts--) {
            Script script = new Script();
            for (int runs = Wire.readInt(); runs > 0; runs--) {
                Sight sight = new Sight(generation.loader, Wire.readBoolean(), Wire.readBoolean());
                Run run = new Run();
                experiments.add(() -> play(script, run, sight, generation));
            }
        }
        for (Runnable experiment : experiments) {
            experiment.run();
        }
    }

    private static void play(Script script, Run run, Sight sight, Generation generation) {
        shiftIdentityHashes();
        Recorder.begin(run, generation.statics);
        Operands.watch(run.probes);
        Recorder.enterClass(-1);
        script.play(sight);
        Thread.interrupted();
        Thread.currentThread().setContextClassLoader(generation.loader);
        Recorder.leaveClass(null);
        Recorder.observed(sight);
        Recorder.end();
    }

    /** Every JVM draws them from the same series, so two with the same past would agree on them. */
    private static void shiftIdentityHashes() {
        for (long draws = System.nanoTime() >> 7 & 7; draws > 0; draws--) {
            System.identityHashCode(new Object());
        }
    }

    static boolean isRunningScripts() {
        return hasPlayed;
    }

    /** Called before code uses a port or starts a process. */
    static void refuseInScripts() {
        if (hasPlayed) {
            Guard.uses(Traits.CHANCE);
            throw new SecurityException("Jarwin: a generated test may use no port and start no process");
        }
    }
}
