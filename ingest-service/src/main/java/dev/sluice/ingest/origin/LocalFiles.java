package dev.sluice.ingest.origin;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.FilePattern;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the files below a folder that fit a pattern. */
final class LocalFiles {
  private LocalFiles() {}

  static List<Origin> matching(Path folder, FilePattern pattern) {
    List<Origin> found = new ArrayList<>();
    SimpleFileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return needed(directory) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!attributes.isOther() && !file.equals(folder) && pattern.matches(name(file))) {
              found.add(new FileOrigin(file, name(file)));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException
                || e instanceof FileSystemLoopException
                || !needed(file)) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }

          private boolean needed(Path directory) {
            return directory.equals(folder) || pattern.reachesInto(name(directory));
          }

          private String name(Path file) {
            return folder.relativize(file).toString().replace(File.separatorChar, '/');
          }
        };
    try {
      Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (IOException e) {
      throw new RefusedException("Cannot list the files in " + folder + ": " + e, e);
    }
    return found;
  }
}
