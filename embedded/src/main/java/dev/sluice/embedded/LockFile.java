package dev.sluice.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;

/**
 * The locks by which a server's keeper and clients see each other. The kernel drops the locks of a
 * process that dies, so none is ever stale.
 *
 * <p>A process must open the file only once at a time: closing any descriptor of it drops all the
 * process's locks. No call blocks, because an interrupt would close the descriptor.
 */
final class LockFile implements Closeable {
  /** Each lock is one byte of the file. */
  enum Lock {
    /** Held by the one client that is joining or leaving. */
    DOOR,
    /** Shared by the clients. The keeper takes it alone to stop, which keeps newcomers waiting. */
    IN_USE,
    /** Held by the keeper for all its life. */
    KEEPER,
    /** Held by the keeper once the address file is true, until it starts to stop. */
    READY
  }

  private final FileChannel channel;
  private final Map<Lock, FileLock> held = new EnumMap<>(Lock.class);

  LockFile(Path file) throws IOException {
    channel = FileChannel.open(file, CREATE, READ, WRITE);
  }

  boolean tryTake(Lock lock) throws IOException {
    return tryLock(lock, false);
  }

  boolean tryShare(Lock lock) throws IOException {
    return tryLock(lock, true);
  }

  /** Tells whether another process holds the lock alone. */
  boolean isTaken(Lock lock) throws IOException {
    boolean free = tryShare(lock);
    release(lock);
    return !free;
  }

  /** Tells whether other processes share the lock. */
  boolean isShared(Lock lock) throws IOException {
    boolean free = tryTake(lock);
    release(lock);
    return !free && !isTaken(lock);
  }

  void release(Lock lock) throws IOException {
    FileLock fileLock = held.remove(lock);
    if (fileLock != null) {
      fileLock.release();
    }
  }

  private boolean tryLock(Lock lock, boolean shared) throws IOException {
    FileLock fileLock = channel.tryLock(lock.ordinal(), 1, shared);
    if (fileLock != null) {
      held.put(lock, fileLock);
    }
    return fileLock != null;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
