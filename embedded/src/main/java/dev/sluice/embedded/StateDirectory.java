package dev.sluice.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A project's {@code .sluice} folder: private to its owner, ignored by Git, and versioned. */
final class StateDirectory {
  private static final int FORMAT = 1;

  private StateDirectory() {}

  /** Creates what is missing, and returns the folder's real path. */
  static Path prepare(Path directory) throws IOException {
    Files.createDirectories(directory);
    Path format = directory.resolve("format");
    if (Files.exists(format)) {
      String found = Files.readString(format).strip();
      if (!found.equals(Integer.toString(FORMAT))) {
        throw new EmbeddedException(
            "Cannot use %s: it has format %s, and this version of Sluice reads format %d. Use the newer version that wrote it."
                .formatted(directory, found, FORMAT));
      }
    }
    Disk.makePrivate(directory);
    writeIfMissing(directory.resolve(".gitignore"), "*\n");
    writeIfMissing(format, FORMAT + "\n");
    return directory.toRealPath();
  }

  private static void writeIfMissing(Path file, String text) throws IOException {
    if (!Files.exists(file)) {
      Disk.write(file, text);
    }
  }
}
