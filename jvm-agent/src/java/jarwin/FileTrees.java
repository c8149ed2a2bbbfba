// File system helpers that never follow a symbolic link in the last component of a path.
package java.jarwin;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

final class FileTrees {
    private FileTrees() {}

    static boolean exists(Path path) {
        return Files.exists(path, NOFOLLOW_LINKS);
    }

    static boolean isDirectory(Path path) {
        return Files.isDirectory(path, NOFOLLOW_LINKS);
    }

    /** Returns an empty list if {@code path} is not a readable directory. */
    static List<Path> listChildren(Path path) throws IOException {
        List<Path> children = new ArrayList<>();
        if (isDirectory(path) && Files.isReadable(path)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                for (Path entry : entries) {
                    children.add(entry);
                }
            }
        }
        return children;
    }

    /** Copies a file or a link with its attributes. The copy of a directory is empty. */
    static void copyEntry(Path source, Path target) throws IOException {
        Files.copy(source, target, NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
    }

    static void deleteTree(Path path) throws IOException {
        for (Path child : listChildren(path)) {
            deleteTree(child);
        }
        Files.deleteIfExists(path);
    }
}
