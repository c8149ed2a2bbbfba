// Records the state of each path before its first change, so that the changes can be rolled back.
package java.jarwin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

final class UndoLog {
    /** Beyond this total, a new worker is cheaper than the backups. */
    private static final long MAX_BACKUP_BYTES = 256L << 20;
    /** What the backup of an entry counts as, besides its content. */
    private static final long ENTRY_BYTES = 16L << 10;

    private static final class Entry {
        /** A copy of the file or link, an empty copy of the directory, or null if the path did not exist. */
        Path backup;
        /** Whether the log has all that was below the path, so that anything else there is to be deleted. */
        boolean isWholeTree;
    }

    private final Path backupDirectory;
    /** Sorted, so that a directory is restored before its entries. */
    private final Map<Path, Entry> entries = new TreeMap<>();

    private int backupCount;
    private long backupBytes;

    /** Whether there is a change that cannot be rolled back. */
    boolean isIncomplete;

    UndoLog(Path backupDirectory) {
        this.backupDirectory = backupDirectory;
    }

    /** Call it before the change. With {@code isRecursive}, the change removes or replaces all that is below {@code path}. */
    void recordState(Path path, boolean isRecursive) {
        try {
            if (!isIncomplete && !isInRecordedTree(path)) {
                recordEntry(path, isRecursive);
            }
        } catch (IOException e) {
            isIncomplete = true;
        }
    }

    private boolean isInRecordedTree(Path path) {
        for (Path ancestor = path; ancestor != null; ancestor = ancestor.getParent()) {
            Entry entry = entries.get(ancestor);
            if (entry != null && entry.isWholeTree) {
                return true;
            }
        }
        return false;
    }

    private void recordEntry(Path path, boolean isRecursive) throws IOException {
        Entry entry = entries.get(path);
        if (entry == null) {
            entry = new Entry();
            entry.backup = FileTrees.exists(path) ? createBackup(path) : null;
            entry.isWholeTree = !FileTrees.isDirectory(path);
            entries.put(path, entry);
        }
        if (isRecursive && !entry.isWholeTree) {
            for (Path child : FileTrees.listChildren(path)) {
                recordEntry(child, true);
            }
            entry.isWholeTree = true;
        }
    }

    private Path createBackup(Path path) throws IOException {
        backupBytes += ENTRY_BYTES + (Files.isSymbolicLink(path) ? 0 : Files.size(path));
        if (backupBytes > MAX_BACKUP_BYTES) {
            throw new IOException("the backups exceed " + MAX_BACKUP_BYTES + " bytes");
        }
        Path backup = Files.createDirectories(backupDirectory).resolve(Integer.toString(backupCount++));
        FileTrees.copyEntry(path, backup);
        return backup;
    }

    List<Path> listPaths() {
        return new ArrayList<>(entries.keySet());
    }

    boolean contains(Path path) {
        return entries.containsKey(path);
    }

    /** The changes to {@code path} will not be rolled back. */
    void keepChanges(Path path) {
        entries.remove(path);
    }

    void rollBack() {
        try {
            for (Map.Entry<Path, Entry> entry : entries.entrySet()) {
                restoreEntry(entry.getKey(), entry.getValue());
            }
            if (backupBytes > 0) {
                FileTrees.deleteTree(backupDirectory);
            }
        } catch (IOException e) {
            isIncomplete = true;
        }
        entries.clear();
        backupBytes = 0;
    }

    private static void restoreEntry(Path path, Entry entry) throws IOException {
        if (entry.backup == null && !FileTrees.exists(path)) {
            return;
        }
        if (!path.getParent().toRealPath().equals(path.getParent())) {
            throw new IOException("an ancestor of " + path + " has become a symbolic link");
        }
        if (entry.isWholeTree) {
            FileTrees.deleteTree(path);
            if (entry.backup != null) {
                FileTrees.copyEntry(entry.backup, path);
            }
            return;
        }
        PosixFileAttributeView attributes = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        if (attributes != null) {
            attributes.setPermissions(Files.getPosixFilePermissions(entry.backup));
        }
        Files.setLastModifiedTime(path, Files.getLastModifiedTime(entry.backup));
    }
}
