// What the agent needs of a test framework.
// The adapters in jarwin.adapters implement it, and are loaded beside the frameworks' own classes.
package java.jarwin;

import java.util.List;

public interface Framework {
    /** Whether the class may hold tests of this framework. It must not initialise the class. */
    boolean accepts(Class<?> type);

    /**
     * Runs the tests and groups with these keys, or all if there are none, and tells the {@link Recorder}
     * of each. It starts no further test once {@link Guard#stopping} is set. What it throws fails the class.
     */
    void run(Class<?> type, List<String> keys) throws Throwable;
}
