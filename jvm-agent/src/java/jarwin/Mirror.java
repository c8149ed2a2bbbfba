// The worker's private copy of the file system, for systems where the kernel provides no overlay.
// Each entry starts as a placeholder for the original, and becomes a copy before it is changed.
package java.jarwin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** src/jvm/sandbox/mirror.rs creates the placeholders along the working directory. */
final class Mirror {
    private final Path root;
    /** Whether a placeholder is a symbolic link to its original, which native code and child processes follow too. */
    final boolean usesLinks;
    /** Their placeholders are never replaced, so that changes reach the real files. */
    private final List<Path> writableDirectories;

    /** Without links, a placeholder is an empty file or directory that is listed here. */
    private final Set<Path> placeholders = new HashSet<>();
    /** Without links, the original root of each directory directly below {@link #root}: one for each drive. */
    private final Map<Path, Path> originalRoots = new HashMap<>();

    /** The original paths whose state is in the mirror. One that is absent there has been deleted. */
    private final Set<Path> changedPaths = new HashSet<>();

    /** The parents of {@link #changedPaths}, each with whether its copy has an entry for every original entry. */
    private final Map<Path, Boolean> changedDirectories = new HashMap<>();

    /** Until it is set, every path resolves as the operating system resolves it. */
    volatile boolean hasChanges;

    Mirror(Path root, boolean usesLinks, List<Path> writableDirectories) {
        this.root = root;
        this.usesLinks = usesLinks;
        this.writableDirectories = writableDirectories;
    }

    boolean contains(Path path) {
        return path.startsWith(root);
    }

    Path toOriginal(Path mirrored) {
        Path mirroredRoot = usesLinks ? root : root.resolve(mirrored.getName(root.getNameCount()));
        Path originalRoot = usesLinks ? root.getRoot() : originalRoots.get(mirroredRoot);
        return originalRoot.resolve(mirroredRoot.relativize(mirrored));
    }

    private Path toMirrored(Path original) {
        Path mirroredRoot = root;
        if (!usesLinks) {
            mirroredRoot = root.resolve("drive" + original.getRoot().toString().replaceAll("[:/\\\\]", "_").toUpperCase());
            originalRoots.put(mirroredRoot, original.getRoot());
        }
        return mirroredRoot.resolve(original.getRoot().relativize(original));
    }

    boolean isChanged(Path original) {
        return changedPaths.contains(original);
    }

    boolean isPlaceholder(Path path) throws IOException {
        if (!usesLinks) {
            return placeholders.contains(path);
        }
        return contains(path) && Files.isSymbolicLink(path) && Files.readSymbolicLink(path).equals(toOriginal(path));
    }

    /** Returns the path that holds the current state of {@code original}, which may be {@code original} itself. */
    Path locate(Path original, boolean isLastComponent) throws IOException {
        Boolean isPopulated = isLastComponent ? changedDirectories.get(original) : null;
        if (isPopulated == null) {
            boolean leadsToMirror = !isLastComponent && root.startsWith(original);
            return isChanged(original) && !leadsToMirror ? toMirrored(original) : original;
        }
        // Only the copy of the directory lists the entries that were created and omits those that were deleted.
        if (!isPopulated && !isChanged(original)) {
            populateDirectory(toMirrored(original), original);
            changedDirectories.put(original, true);
        }
        return toMirrored(original);
    }

    /** Makes {@code path}, which is an original or in the mirror, safe to change. Returns its path in the mirror. */
    Path prepareChange(Path path, boolean isRecursive) throws IOException {
        Path original = contains(path) ? toOriginal(path) : path;
        Path mirrored = contains(path) ? path : materializeWithAncestors(original);
        if (isRecursive) {
            materializeTree(mirrored);
        }
        if (isPlaceholder(mirrored)) {
            // The original is unreadable or no regular file. A change must not reach it through the link.
            Files.delete(mirrored);
            Files.createFile(mirrored);
            placeholders.remove(mirrored);
        }
        changedPaths.add(original);
        changedDirectories.putIfAbsent(original.getParent(), false);
        hasChanges = true;
        return mirrored;
    }

    private Path materializeWithAncestors(Path original) throws IOException {
        Path mirrored = toMirrored(original);
        if (original.getParent() != null) {
            materializeWithAncestors(original.getParent());
        }
        // A very large ancestor of the working directory starts without placeholders.
        if (!isChanged(original) && !FileTrees.exists(mirrored) && FileTrees.exists(original)) {
            createPlaceholder(mirrored, original);
        }
        materializeEntry(mirrored);
        return mirrored;
    }

    /** A placeholder is identified by its path, so none may be moved with a directory. */
    private void materializeTree(Path mirrored) throws IOException {
        if (root.startsWith(toOriginal(mirrored))) {
            throw new IOException(toOriginal(mirrored) + " contains the mirror");
        }
        materializeEntry(mirrored);
        for (Path child : FileTrees.listChildren(mirrored)) {
            materializeTree(child);
        }
    }

    /** Replaces a placeholder with a copy of the file, or with a directory of further placeholders. */
    void materializeEntry(Path mirrored) throws IOException {
        if (!isPlaceholder(mirrored)) {
            return;
        }
        Path original = toOriginal(mirrored);
        boolean isDirectory = FileTrees.isDirectory(original);
        boolean isCopyable = Files.isSymbolicLink(original)
                || Files.isRegularFile(original, LinkOption.NOFOLLOW_LINKS) && Files.isReadable(original);
        if (writableDirectories.contains(original) || !isDirectory && !isCopyable) {
            return;
        }
        placeholders.remove(mirrored);
        Files.delete(mirrored);
        FileTrees.copyEntry(original, mirrored);
        if (isDirectory) {
            mirrored.toFile().setWritable(true);
            populateDirectory(mirrored, original);
        }
    }

    private void populateDirectory(Path mirrored, Path original) throws IOException {
        for (Path child : FileTrees.listChildren(original)) {
            Path mirroredChild = mirrored.resolve(child.getFileName());
            if (!isChanged(child) && !FileTrees.exists(mirroredChild)) {
                createPlaceholder(mirroredChild, child);
            }
        }
    }

    private void createPlaceholder(Path mirrored, Path original) throws IOException {
        if (usesLinks) {
            Files.createSymbolicLink(mirrored, original);
        } else {
            placeholders.add(FileTrees.isDirectory(original) ? Files.createDirectory(mirrored) : Files.createFile(mirrored));
        }
    }
}
