package dev.sluice.embedded;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** Unpacks the Postgres that the build chose for this platform, once per user. */
final class PostgresBinaries {
  /** The version of the binaries in this module's POM. */
  static final String VERSION = "18.4.0";

  private static final int EXECUTABLE = 0100;

  private PostgresBinaries() {}

  /** Returns the installation: in the user's cache, or for a user without one in the fallback. */
  static Path install(Path fallback) throws IOException {
    Path cache = cache().orElse(fallback);
    Path installation = cache.resolve("postgres-" + VERSION + "-" + platform());
    if (Files.exists(installation)) {
      return installation;
    }
    try (LockFile lock = new LockFile(cache.resolve("unpack.lock"))) {
      Poll.until("another command to unpack Postgres", () -> lock.tryTake(LockFile.Lock.DOOR));
      if (!Files.exists(installation)) {
        Path draft = cache.resolve("unpacking");
        Disk.deleteTree(draft);
        unpack(draft);
        Disk.publish(draft, installation);
      }
    }
    return installation;
  }

  private static Optional<Path> cache() {
    Path base =
        Optional.ofNullable(System.getenv("XDG_CACHE_HOME"))
            .map(Path::of)
            .filter(Path::isAbsolute)
            .orElse(Path.of(System.getProperty("user.home"), ".cache"));
    if (!base.isAbsolute()) {
      return Optional.empty();
    }
    try {
      Path cache = Files.createDirectories(base.resolve("sluice"));
      Disk.makePrivate(cache);
      return Optional.of(cache);
    } catch (IOException readOnlyOrNotOurs) {
      return Optional.empty();
    }
  }

  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    return (system.startsWith("mac") ? "darwin" : system)
        + "-"
        + Map.of("aarch64", "arm_64", "amd64", "x86_64").getOrDefault(processor, processor);
  }

  private static void unpack(Path target) throws IOException {
    InputStream packed =
        PostgresBinaries.class.getResourceAsStream("/postgres-" + platform() + ".txz");
    if (packed == null) {
      throw new EmbeddedException(
          "This build has no Postgres for "
              + platform()
              + ". Set SLUICE_POSTGRES to a server of your own");
    }
    try (TarArchiveInputStream archive =
        new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(packed)))) {
      for (TarArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
        Path path = entry.resolveIn(target);
        Files.createDirectories(entry.isDirectory() ? path : Disk.parent(path));
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
          Files.createLink(path, target.resolve(entry.getLinkName()));
        } else if (!entry.isDirectory()) {
          Files.copy(archive, path);
          String mode = (entry.getMode() & EXECUTABLE) == 0 ? "rw-r--r--" : "rwxr-xr-x";
          Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
        }
      }
    }
    for (Path path : Disk.tree(target)) {
      if (!Files.isSymbolicLink(path)) {
        Disk.sync(path);
      }
    }
  }
}
