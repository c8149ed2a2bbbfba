// Decides which file each path of a test refers to, so that no change reaches a real file.
// In an overlay the kernel redirects the changes, and they are only tracked here. See src/jvm/sandbox.
package java.jarwin;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

final class FileSandbox {
    /** The depth below the working directory down to which a child process can create private files. */
    private static final int CHILD_WRITABLE_DEPTH = 2;

    private static Path workerDirectory;
    private static Path workingDirectory;
    /** Given with --allow-write. */
    private static final List<Path> WRITABLE_DIRECTORIES = new ArrayList<>();
    /** Null in an overlay. */
    private static Mirror mirror;

    private static FileChanges changes;
    /** The thread that is running code of this class, whose file operations are not those of a test. */
    private static volatile Thread activeThread;

    private static String refusal = "";

    private FileSandbox() {}

    static void setUp() throws IOException {
        workerDirectory = Paths.get(Wire.readString());
        workingDirectory = Paths.get("").toAbsolutePath();
        changes = new FileChanges(Paths.get(Wire.readString()), new UndoLog(workerDirectory.resolve("undo")));
        for (String directory : Wire.readStrings()) {
            WRITABLE_DIRECTORIES.add(Paths.get(directory));
        }
        String mirrorRoot = Wire.readString();
        boolean usesLinks = Wire.readBoolean();
        mirror = mirrorRoot.isEmpty() ? null : new Mirror(Paths.get(mirrorRoot), usesLinks, WRITABLE_DIRECTORIES);
    }

    static boolean isActiveThread() {
        return Thread.currentThread() == activeThread;
    }

    /** Whether {@link #redirectPath} has nothing to do for {@code operation} on any path. */
    static boolean isTransparent(FileOperation operation) {
        if (isActiveThread()) {
            return true;
        }
        boolean seesPlaceholders = mirror != null && mirror.usesLinks && operation != FileOperation.READ;
        return !operation.isChange && !seesPlaceholders && !hasRedirects();
    }

    static boolean hasRedirects() {
        return mirror != null && mirror.hasChanges;
    }

    /** Returns the path to pass to the operating system instead of {@code path}, or {@code path} itself. */
    static synchronized Path redirectPath(Path path, FileOperation operation) {
        activeThread = Thread.currentThread();
        try {
            if (!operation.isChange && !hasRedirects() && !mirror.contains(path.toAbsolutePath())) {
                return path;
            }
            PathResolution resolution = new PathResolution(mirror, path, operation);
            Path target = operation.isChange ? prepareChange(resolution.result, operation) : resolution.result;
            return resolution.isRedirected || target != resolution.result ? target : path;
        } catch (IOException e) {
            if (!operation.isChange) {
                return path;
            }
            throw new SecurityException("Jarwin cannot create a private copy of " + path, e);
        } finally {
            activeThread = null;
        }
    }

    /** {@code path} has no links. Returns the path to change. */
    private static Path prepareChange(Path path, FileOperation operation) throws IOException {
        if (isWithoutEffect(path, operation)) {
            return path;
        }
        // Changes are rolled back after each run, so they carry no state to the next.
        Guard.uses(Traits.CHANCE);
        if (isInWritableDirectory(path)) {
            Guard.uses(Traits.OUTSIDE | Traits.SHARED);
            Uses.unseen();
            return path;
        }
        boolean isMirrored = mirror != null && (mirror.contains(path) || !path.startsWith(workerDirectory));
        boolean isRecursive = operation == FileOperation.RENAME
                || operation == FileOperation.DELETE && FileTrees.listChildren(path).isEmpty();
        Path target = isMirrored ? mirror.prepareChange(path, isRecursive) : path;
        boolean isOriginal = changes.isOriginal(target);
        if (isOriginal) {
            // The cache does not record which state of the file the change depends on.
            Uses.unseen();
        }
        if (Experiments.isRunningScripts() && (isOriginal || !isInOwnDirectory(path))) {
            // The test would make this change for real once it is part of the user's build.
            refusal = "tried to change " + toOriginalPath(path);
            throw new SecurityException("Jarwin: a generated test " + refusal);
        }
        changes.recordChange(target, operation, isRecursive);
        return target;
    }

    /** Whether the operating system rejects the operation, or it changes no file. */
    private static boolean isWithoutEffect(Path path, FileOperation operation) {
        if (path.getParent() == null || SystemPaths.isVirtual(path)) {
            return true;
        }
        boolean exists = FileTrees.exists(path);
        boolean requiresEntry = !operation.isCreation() && operation != FileOperation.WRITE && operation != FileOperation.RENAME;
        if (exists ? operation.isCreation() : requiresEntry || !Files.isDirectory(path.getParent())) {
            return true;
        }
        if (operation == FileOperation.WRITE && exists) {
            // A pipe, a device or a directory has no content to protect.
            return !Files.isRegularFile(path) || isDenied(path);
        }
        boolean changesParent = operation != FileOperation.SET_ATTRIBUTES && operation != FileOperation.SET_LINK_ATTRIBUTES;
        return changesParent && isDenied(path.getParent());
    }

    /** A private copy belongs to the user, and so would permit a change that the original does not. */
    private static boolean isDenied(Path path) {
        // On Windows, the right to write a directory does not decide whether its entries can be deleted.
        return mirror != null && File.separatorChar == '/' && !Files.isWritable(path);
    }

    private static boolean isInWritableDirectory(Path path) {
        for (Path directory : WRITABLE_DIRECTORIES) {
            if (path.startsWith(directory) && !path.startsWith(workerDirectory)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInOwnDirectory(Path path) {
        return path.startsWith(workerDirectory) || path.startsWith(workingDirectory);
    }

    /** Returns the path that {@code path} stands for if it is in the mirror, or else {@code path}. */
    static synchronized Path toOriginalPath(Path path) {
        return mirror != null && mirror.contains(path) ? mirror.toOriginal(path) : path;
    }

    static boolean isInMirror(Path path) {
        return mirror != null && mirror.contains(path.toAbsolutePath());
    }

    /** Call it before a child process starts. Entering a placeholder would take it to the real directory. */
    static synchronized void prepareChildProcess() {
        activeThread = Thread.currentThread();
        try {
            if (isInMirror(workingDirectory)) {
                materializeDirectories(workingDirectory, CHILD_WRITABLE_DEPTH);
            }
        } catch (IOException e) {
            throw new SecurityException("Jarwin cannot prepare " + workingDirectory + " for a child process", e);
        } finally {
            activeThread = null;
        }
    }

    private static void materializeDirectories(Path parent, int depth) throws IOException {
        for (Path child : FileTrees.listChildren(parent)) {
            if (depth > 0 && Files.isDirectory(child) && !child.getFileName().toString().startsWith(".")) {
                mirror.materializeEntry(child);
                materializeDirectories(child, depth - 1);
            }
        }
    }

    static boolean hasLeftovers() {
        return changes.hasLeftovers && !isActiveThread();
    }

    /** Marks the test if it reads a file that an earlier test has changed. {@code path} is already redirected. */
    static synchronized void checkLeftoverRead(Path path, boolean isListing) {
        if (changes.isLeftover(path.toAbsolutePath().normalize(), isListing)) {
            Guard.uses(Traits.OUTSIDE | Traits.READS_LEFTOVERS);
        }
    }

    static synchronized String takeRefusal() {
        String taken = refusal;
        refusal = "";
        return taken;
    }

    /** Returns the traits of the segment. */
    static synchronized int endSegment(boolean keepsFiles) {
        activeThread = Thread.currentThread();
        try {
            return changes.endSegment(keepsFiles) ? Traits.WRITES_FILES : 0;
        } finally {
            activeThread = null;
        }
    }

    static synchronized void rollBack(boolean includesRandomNames) {
        activeThread = Thread.currentThread();
        try {
            changes.rollBack(includesRandomNames);
        } finally {
            activeThread = null;
        }
    }

    static synchronized boolean hasPermanentDamage() {
        return changes.hasPermanentDamage();
    }
}
