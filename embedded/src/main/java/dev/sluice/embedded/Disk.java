package dev.sluice.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** File operations that leave either the old state or the new one after a power loss. */
final class Disk {
  private Disk() {}

  /** Writes a file that only its owner can read. */
  static void write(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(parent(file), "draft-", "");
    Files.writeString(draft, text);
    publish(draft, file);
  }

  /** Gives a finished file or folder its name. A folder's content must be synced already. */
  static void publish(Path draft, Path target) throws IOException {
    sync(draft);
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    sync(parent(target));
  }

  static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  static void makePrivate(Path directory) throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
  }

  static void deleteTree(Path root) throws IOException {
    if (Files.exists(root)) {
      for (Path path : tree(root)) {
        Files.deleteIfExists(path);
      }
    }
  }

  /** Lists a folder and all below it, children before their parents, without following links. */
  static List<Path> tree(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted(Comparator.reverseOrder()).toList();
    }
  }

  static Path parent(Path path) {
    return requireNonNull(path.toAbsolutePath().getParent());
  }
}
