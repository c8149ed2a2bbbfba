// The bits of Guard.traits that the agent sets or reads itself.
// The whole list, with meanings, is Traits in src/jvm/protocol.rs.
package java.jarwin;

final class Traits {
    static final int CHANCE = 1;
    static final int OUTSIDE = 1 << 1;
    static final int REFLECTS = 1 << 2;
    static final int WRITES_FILES = 1 << 4;
    static final int READS_LEFTOVERS = 1 << 5;
    static final int SHARED = 1 << 6;
    static final int OVERWRITES = 1 << 7;

    private Traits() {}
}
