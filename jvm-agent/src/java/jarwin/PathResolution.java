// Resolves one path component by component, as the operating system would if the mirror replaced the originals.
package java.jarwin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

final class PathResolution {
    /** The limit of Linux. */
    private static final int MAX_LINKS = 40;

    /** Null if the kernel provides an overlay. */
    private final Mirror mirror;

    private final FileOperation operation;
    private int linkCount;

    /** The absolute path without links. */
    final Path result;
    /** Whether the operating system would resolve the given path to another file than {@link #result}. */
    boolean isRedirected;

    PathResolution(Mirror mirror, Path path, FileOperation operation) throws IOException {
        this.mirror = mirror;
        this.operation = operation;
        result = resolvePath(path.toAbsolutePath(), true);
    }

    /** {@code isTail} tells whether the last component of {@code path} is that of the given path too. */
    private Path resolvePath(Path path, boolean isTail) throws IOException {
        Path resolved = path.getRoot();
        for (int index = 0; index < path.getNameCount(); index++) {
            String name = path.getName(index).toString();
            boolean isLast = isTail && index == path.getNameCount() - 1;
            if (name.equals("..")) {
                resolved = resolved.getParent() == null ? resolved : resolved.getParent();
            } else if (!name.equals(".")) {
                resolved = resolved.resolve(path.getName(index));
            }
            resolved = mirror == null ? resolved : locateEntry(resolved, isLast);
            if ((!isLast || operation.followsLinks) && Files.isSymbolicLink(resolved) && linkCount++ < MAX_LINKS) {
                resolved = resolvePath(resolved.resolveSibling(Files.readSymbolicLink(resolved)), isLast);
            }
        }
        return resolved;
    }

    private Path locateEntry(Path path, boolean isLast) throws IOException {
        Path located = mirror.contains(path) ? path : mirror.locate(path, isLast);
        isRedirected |= located != path;
        // A plain read cannot tell a placeholder from its original. Any other operation could.
        if (operation != FileOperation.READ) {
            mirror.materializeEntry(located);
        }
        return !mirror.usesLinks && mirror.isPlaceholder(located) ? mirror.toOriginal(located) : located;
    }
}
