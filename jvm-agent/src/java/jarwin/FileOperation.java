// What a call in the JDK is about to do with a path.
package java.jarwin;

enum FileOperation {
    /** Reads the content, the entries or the attributes of the file that the path resolves to. */
    READ(true, false),
    /** Reads the type or the target of the directory entry itself, as lstat and readlink do. */
    READ_LINK(false, false),
    /** Computes the canonical path. */
    CANONICALIZE(true, false),
    /** Opens the file for writing, and may create it. */
    WRITE(true, true),
    SET_ATTRIBUTES(true, true),
    SET_LINK_ATTRIBUTES(false, true),
    /** Creates a file or a link. Fails if the entry exists. */
    CREATE(false, true),
    CREATE_DIRECTORY(false, true),
    DELETE(false, true),
    /** The path is the source or the target of a rename, which affects all entries below it. */
    RENAME(false, true);

    /** Whether a symbolic link in the last component is followed. */
    final boolean followsLinks;

    final boolean isChange;

    FileOperation(boolean followsLinks, boolean isChange) {
        this.followsLinks = followsLinks;
        this.isChange = isChange;
    }

    boolean isCreation() {
        return this == CREATE || this == CREATE_DIRECTORY;
    }
}
