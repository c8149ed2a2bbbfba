// Finds the threads that a run has left behind.
// Also owns the agent's one background thread.
package java.jarwin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

final class Threads {
    private static final int NONE = 0;
    private static final int IDLE = 1;
    private static final int BUSY = 2;

    private static final long GRACE_NANOS = 50_000_000;
    private static final long FLUSH_NANOS = 100_000_000;

    private static final ThreadGroup ALL = Thread.currentThread().getThreadGroup().getParent();

    private static List<Thread> before = new ArrayList<>();

    private Threads() {}

    /** Events are sent in bulk. This gets them out when a test hangs, so that the coordinator knows which. */
    static void startFlusher() {
        Thread flusher = new Thread(ALL, "jarwin-flusher") {
            @Override
            public void run() {
                while (true) {
                    LockSupport.parkNanos(FLUSH_NANOS);
                    Thread.interrupted();
                    Recorder.flush();
                }
            }
        };
        flusher.setDaemon(true);
        flusher.start();
    }

    static void mark() {
        before = all();
    }

    /** Whether the current thread is the only one that can be running user code. */
    static boolean alone() {
        for (Thread thread : all()) {
            if (thread != Thread.currentThread() && !before.contains(thread)) {
                return false;
            }
        }
        return true;
    }

    /** Gives the threads started since the mark a moment to end or come to rest. */
    static int leftBehind() {
        long deadline = System.nanoTime() + GRACE_NANOS;
        while (true) {
            int worst = NONE;
            for (Thread thread : all()) {
                // The JDK's own helpers, such as the process reaper, live in the topmost group.
                if (!before.contains(thread) && thread.getThreadGroup() != ALL) {
                    worst = Math.max(worst, thread.getState() == Thread.State.RUNNABLE ? BUSY : IDLE);
                }
            }
            if (worst != BUSY || System.nanoTime() > deadline) {
                return worst;
            }
            LockSupport.parkNanos(200_000);
        }
    }

    private static List<Thread> all() {
        Thread[] threads = new Thread[ALL.activeCount() + 16];
        return Arrays.asList(threads).subList(0, ALL.enumerate(threads));
    }
}
