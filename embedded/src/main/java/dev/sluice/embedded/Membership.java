package dev.sluice.embedded;

import dev.sluice.embedded.LockFile.Lock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This process's use of one server. All holds in a JVM share it, as file locks are per process. */
final class Membership {
  private static final Map<ServerHome, Membership> ALL = new ConcurrentHashMap<>();

  private static final long WATCH_INTERVAL_MILLIS = 500;

  private final ServerHome home;
  private final Set<Hold> holds = new HashSet<>();

  /** Open while there are holds. */
  private @Nullable LockFile locks;

  private boolean watched;

  /** One caller's claim on the server. Releasing it twice is harmless. */
  final class Hold {
    private final String address;

    private Hold(String address) {
      this.address = address;
    }

    String address() {
      return address;
    }

    void release() {
      // A command that was interrupted must still see its server out.
      boolean interrupted = Thread.interrupted();
      try {
        remove(this);
      } catch (IOException e) {
        throw new EmbeddedException("Cannot stop " + home.describe(), e);
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  private Membership(ServerHome home) {
    this.home = home;
  }

  static Hold join(Path stateDirectory, Service service) {
    try {
      return of(StateDirectory.prepare(stateDirectory), service).add();
    } catch (IOException e) {
      throw new EmbeddedException(
          "Cannot start " + ServerHome.of(stateDirectory, service).describe(), e);
    }
  }

  static Optional<String> running(Path stateDirectory, Service service) {
    ServerHome home = ServerHome.of(stateDirectory, service);
    try {
      return Files.exists(home.lock())
          ? of(stateDirectory.toRealPath(), service).look()
          : Optional.empty();
    } catch (IOException e) {
      throw new EmbeddedException("Cannot look for " + home.describe(), e);
    }
  }

  private static Membership of(Path realStateDirectory, Service service) {
    return ALL.computeIfAbsent(ServerHome.of(realStateDirectory, service), Membership::new);
  }

  private synchronized Optional<String> look() throws IOException {
    LockFile file = open();
    try {
      return isUp(file) ? Optional.of(Files.readString(home.address())) : Optional.empty();
    } finally {
      closeIfUnused(file);
    }
  }

  private synchronized Hold add() throws IOException {
    LockFile file = open();
    try {
      enterDoor(file);
      if (holds.isEmpty()) {
        Poll.until(home.describe() + " to stop", () -> file.tryShare(Lock.IN_USE));
      }
      KeeperLauncher launcher = new KeeperLauncher(home);
      Poll.until(
          home.describe() + " to start",
          () -> {
            if (!file.isTaken(Lock.KEEPER)) {
              launcher.ensureLaunched();
            }
            return isUp(file);
          });
      Hold hold = new Hold(Files.readString(home.address()));
      holds.add(hold);
      watch();
      return hold;
    } finally {
      file.release(Lock.DOOR);
      closeIfUnused(file);
    }
  }

  /** Starts the server again if it is killed while this process holds it. */
  private void watch() {
    if (!watched) {
      watched = true;
      CompletableFuture.delayedExecutor(WATCH_INTERVAL_MILLIS, TimeUnit.MILLISECONDS)
          .execute(this::revive);
    }
  }

  private synchronized void revive() {
    watched = false;
    try {
      if (!holds.isEmpty() && !open().isTaken(Lock.KEEPER)) {
        add().release();
      }
    } catch (IOException | EmbeddedException e) {
      return; // The next command tries again, and reports why the server does not start.
    }
    if (!holds.isEmpty()) {
      watch();
    }
  }

  private synchronized void remove(Hold hold) throws IOException {
    if (!holds.remove(hold) || !holds.isEmpty()) {
      return;
    }
    LockFile file = open();
    try {
      enterDoor(file);
      file.release(Lock.IN_USE);
      if (!file.isShared(Lock.IN_USE)) {
        Poll.until(home.describe() + " to stop", () -> !file.isTaken(Lock.KEEPER));
      }
    } finally {
      closeIfUnused(file);
    }
  }

  private void enterDoor(LockFile file) throws IOException {
    Poll.until(
        "another command to start or stop " + home.describe(), () -> file.tryTake(Lock.DOOR));
  }

  /** Also knocks, since a keeper takes a moment to notice that its server was killed. */
  private boolean isUp(LockFile file) throws IOException {
    return file.isTaken(Lock.READY) && home.port().stream().anyMatch(Loopback::accepts);
  }

  private LockFile open() throws IOException {
    if (locks == null) {
      Files.createDirectories(home.directory());
      locks = new LockFile(home.lock());
    }
    return locks;
  }

  private void closeIfUnused(LockFile file) throws IOException {
    if (holds.isEmpty()) {
      locks = null;
      file.close();
    }
  }
}
