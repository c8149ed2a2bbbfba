// Tracks the private files that tests change, and rolls the changes back after each run.
// A leftover could hide that a mutant no longer writes it, or fail the run of another mutant.
package java.jarwin;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;

final class FileChanges {
    /** The names that Java generates for temporary files have at least this many consecutive digits. */
    private static final Pattern RANDOM_NAME = Pattern.compile("[0-9]{9}");

    private final Path tempDirectory;
    private final UndoLog undoLog;

    /** The paths outside {@link #tempDirectory} that did not exist before this worker changed them. */
    private final Set<Path> createdPaths = new HashSet<>();
    /** The paths that the current segment has changed. */
    private final Set<Path> segmentPaths = new LinkedHashSet<>();
    /** The paths that earlier segments have changed since the last rollback. */
    private final Set<Path> leftovers = new HashSet<>();

    volatile boolean hasLeftovers;

    FileChanges(Path tempDirectory, UndoLog undoLog) {
        this.tempDirectory = tempDirectory;
        this.undoLog = undoLog;
    }

    /** Whether {@code path} existed before this worker started. */
    boolean isOriginal(Path path) {
        return !path.startsWith(tempDirectory) && !createdPaths.contains(path) && FileTrees.exists(path);
    }

    /** Whether a mutant has made a change that stays for the life of the worker. */
    boolean hasPermanentDamage() {
        return undoLog.isIncomplete;
    }

    void recordChange(Path path, FileOperation operation, boolean isRecursive) {
        boolean exists = FileTrees.exists(path);
        if (!exists && !path.startsWith(tempDirectory) && !undoLog.contains(path)) {
            createdPaths.add(path);
        }
        if (exists && !segmentPaths.contains(path) && !leftovers.contains(path) && !isOriginal(path)) {
            // An earlier run has left it, so the result can depend on that run.
            Guard.uses(Traits.OUTSIDE);
        }
        if (Guard.initialising != 0) {
            // Static state may refer to the file.
            undoLog.isIncomplete |= hasMutantActed() && isOriginal(path);
        } else if (operation != FileOperation.CREATE_DIRECTORY || hasMutantActed()) {
            if (!exists || !hasRandomName(path)) {
                undoLog.recordState(path, isRecursive);
            }
            if (operation != FileOperation.CREATE_DIRECTORY) {
                segmentPaths.add(path);
            }
        }
    }

    private static boolean hasMutantActed() {
        return Guard.enabled && Guard.hits > 0;
    }

    /** Whether an earlier segment has changed {@code path}, or with {@code isListing} one of its entries. */
    boolean isLeftover(Path path, boolean isListing) {
        if (!isListing) {
            return leftovers.contains(path) && !segmentPaths.contains(path);
        }
        for (Path leftover : leftovers) {
            if (path.equals(leftover.getParent()) && !segmentPaths.contains(leftover)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the segment has left files. With {@code keepsFiles}, static state may refer to them, so they stay. */
    boolean endSegment(boolean keepsFiles) {
        boolean hasLeftFiles = false;
        for (Path path : segmentPaths) {
            boolean isOriginal = !path.startsWith(tempDirectory) && !createdPaths.contains(path);
            if (keepsFiles && !leftovers.contains(path)) {
                undoLog.keepChanges(path);
                undoLog.isIncomplete |= hasMutantActed() && isOriginal;
            } else if (isOriginal || FileTrees.exists(path)) {
                leftovers.add(path);
                hasLeftFiles = true;
            }
        }
        segmentPaths.clear();
        hasLeftovers |= hasLeftFiles;
        return hasLeftFiles;
    }

    /**
     * New files with random names hide nothing, and a library may still use them. They are deleted only with
     * {@code includesRandomNames}, which is for a run that timed out and may have made them huge.
     */
    void rollBack(boolean includesRandomNames) {
        for (Path path : undoLog.listPaths()) {
            if (!includesRandomNames && hasRandomName(path)) {
                undoLog.keepChanges(path);
            }
        }
        undoLog.rollBack();
        leftovers.clear();
        hasLeftovers = false;
    }

    /** Whether {@code path} is in a file or directory that this worker has created with a random name. */
    private boolean hasRandomName(Path path) {
        for (Path entry = path; entry.getParent() != null; entry = entry.getParent()) {
            boolean isCreated = entry.getParent().startsWith(tempDirectory) || createdPaths.contains(entry);
            if (isCreated && RANDOM_NAME.matcher(entry.getFileName().toString()).find()) {
                return true;
            }
        }
        return false;
    }
}
