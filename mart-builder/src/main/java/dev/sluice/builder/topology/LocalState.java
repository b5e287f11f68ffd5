package dev.sluice.builder.topology;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Topics;
import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;

/**
 * The directory in which a builder keeps its copy of the stores. A copy can catch up from the
 * changelogs only until compaction drops the deletions that it has missed, so it is used again only
 * if it is recent, or has missed nothing.
 */
public final class LocalState implements AutoCloseable {
  /** Half of the time for which the changelogs keep a deletion. */
  private static final Duration RECENT = Topics.KEEP_DELETIONS.dividedBy(2);

  /** How RocksDB and Kafka Streams say that a store or a directory is open elsewhere. */
  private static final Pattern LOCKED = Pattern.compile("/LOCK:|the same state directory");

  /** A shutdown that is cut short can leave a copy locked until its process ends. */
  private static final Set<Path> JAMMED = ConcurrentHashMap.newKeySet();

  private final Session session;
  private final Path directory;
  private final FileChannel lock;
  private final Path tokenFile;
  private final String token;

  private LocalState(Session session, Path directory, FileChannel lock, Epoch epoch)
      throws IOException {
    this.session = session;
    this.directory = directory;
    this.lock = lock;
    tokenFile = directory.resolve(epoch.id() + ".token");
    String found = Files.exists(tokenFile) ? Files.readString(tokenFile) : "";
    boolean complete = session.holds("SELECT builder = ? FROM " + table(), found);
    if (found.isEmpty()
        || !(complete
            || Files.getLastModifiedTime(tokenFile)
                .toInstant()
                .plus(RECENT)
                .isAfter(Instant.now()))) {
      Utils.delete(directory.toFile());
    }
    // A new token each time, so that a backup of the directory does not pass for complete.
    token = UUID.randomUUID().toString();
    Files.createDirectories(directory);
    Files.writeString(tokenFile, token);
    note(complete);
  }

  /** Takes the first copy under a root that no other process has, even a paused one. */
  public static LocalState claim(Path root, Session session, Epoch epoch) {
    try {
      Files.createDirectories(root);
      for (int copy = 1; ; copy++) {
        Path directory = root.resolve(Integer.toString(copy));
        if (JAMMED.contains(directory)) {
          continue;
        }
        FileChannel lock =
            FileChannel.open(
                root.resolve(copy + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        LocalState state = null;
        try {
          if (tryLock(lock)) {
            state = new LocalState(session, directory, lock, epoch);
            return state;
          }
        } finally {
          if (state == null) {
            lock.close();
          }
        }
      }
    } catch (IOException e) {
      throw unusable(root, e);
    }
  }

  Path directory() {
    return directory;
  }

  /** Notes that the copy is in use now, and whether it is all of the state there is. */
  public void note(boolean complete) {
    String builder = complete ? token : null;
    session.update(
        "UPDATE " + table() + " SET builder = ? WHERE builder IS DISTINCT FROM ?",
        builder,
        builder);
    try {
      Files.setLastModifiedTime(tokenFile, FileTime.from(Instant.now()));
    } catch (IOException e) {
      throw unusable(directory, e);
    }
  }

  /** Has the next claim pass over this copy, if a failure says that it is locked. */
  public void avoidIfLocked(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (LOCKED.matcher(cause.toString()).find()) {
        JAMMED.add(directory);
      }
    }
  }

  @Override
  public void close() {
    Utils.closeQuietly(lock, "the lock of the stream state");
  }

  private String table() {
    return session.names().meta("epoch");
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private static ConfigurationException unusable(Path directory, IOException cause) {
    return new ConfigurationException(
        "Cannot keep stream state in %s: %s. SLUICE_STATE_DIR names another folder"
            .formatted(directory, cause),
        cause);
  }
}
