package dev.sluice.ingest.origin;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells files that have arrived from those that are still being written. */
public final class Arrivals {
  private static final Path PROCESSES = Path.of("/proc");

  private record Sighting(String stamp, Instant since) {}

  private final Supplier<Instant> clock;
  private Map<Path, Sighting> earlier = Map.of();
  private Map<Path, Sighting> sightings = new HashMap<>();
  private boolean firstRound = true;
  private @Nullable Set<Path> beingWritten;

  public Arrivals(Supplier<Instant> clock) {
    this.clock = clock;
  }

  /**
   * Returns a value that changes with an origin, if there is one, even while it is being written.
   */
  public static Optional<String> version(Origin origin) {
    return origin instanceof FileOrigin file ? Optional.of(file.stamp()) : origin.fingerprint();
  }

  /**
   * Returns the origin if it is whole. A local file must have rested, must not be open for writing,
   * and cannot be read to its end if it changes after all. Buckets show only whole objects.
   */
  public Optional<Origin> arrived(Origin origin, Duration rest) {
    if (!(origin instanceof FileOrigin file) || !file.exists()) {
      return Optional.of(origin);
    }
    Instant now = clock.get();
    String stamp = file.stamp();
    Sighting sighting = earlier.get(file.path());
    if (sighting == null || !sighting.stamp.equals(stamp)) {
      // A file server's clock may differ from this one, so its times count only for lack of a past.
      sighting =
          new Sighting(stamp, firstRound ? file.changedAt().filter(now::isAfter).orElse(now) : now);
    }
    sightings.put(file.path(), sighting);
    return Files.isRegularFile(file.path())
            && !sighting.since.plus(rest).isAfter(now)
            && !isBeingWritten(file.path())
        ? Optional.of(file.frozenAt(stamp))
        : Optional.empty();
  }

  /** Forgets the files that were not asked about since the last call. */
  public void endRound() {
    earlier = sightings;
    sightings = new HashMap<>();
    firstRound = false;
    beingWritten = null;
  }

  private boolean isBeingWritten(Path file) {
    if (beingWritten == null) {
      beingWritten = openForWriting();
    }
    try {
      return beingWritten.contains(file.toRealPath());
    } catch (IOException e) {
      return true; // It has just been moved away.
    }
  }

  /**
   * Linux shows the open files of those processes that this one may look at. Other systems show
   * none.
   */
  private static Set<Path> openForWriting() {
    Set<Path> files = new HashSet<>();
    for (Path process : list(PROCESSES, "[0-9]*")) {
      for (Path descriptor : list(process.resolve("fd"), "*")) {
        try {
          if (Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
              .contains(PosixFilePermission.OWNER_WRITE)) {
            files.add(Files.readSymbolicLink(descriptor));
          }
        } catch (IOException e) {
          // It has just been closed.
        }
      }
    }
    return files;
  }

  private static List<Path> list(Path folder, String glob) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, glob)) {
      stream.forEach(entries::add);
    } catch (IOException | DirectoryIteratorException e) {
      // The process has ended, or is another user's.
    }
    return entries;
  }
}
