package dev.sluice.embedded;

import dev.sluice.embedded.LockFile.Lock;
import java.io.IOException;
import java.nio.file.Path;

/** The process that runs one server, and stops it when no client is left. */
final class Keeper {
  private static final long WATCH_INTERVAL_MILLIS = 25;

  private Keeper() {}

  /** Takes the name of a {@link Service} and the server's folder, its working directory. */
  public static void main(String[] arguments) {
    int exitCode = 0;
    try {
      ServerHome home = new ServerHome(Path.of(arguments[1]), Service.valueOf(arguments[0]));
      // Never closed: the locks go with the process, so a client that sees them go knows it ended.
      keep(home, new LockFile(home.lock()));
    } catch (Throwable failure) {
      failure.printStackTrace(System.err);
      System.err.println("FATAL: " + rootMessage(failure));
      exitCode = 1;
    }
    Runtime.getRuntime().halt(exitCode);
  }

  private static void keep(ServerHome home, LockFile locks) throws Exception {
    while (!locks.tryTake(Lock.KEEPER)) {
      if (locks.isTaken(Lock.READY)) {
        return; // A client that was killed had already launched a keeper.
      }
      Thread.sleep(WATCH_INTERVAL_MILLIS);
    }
    Server server =
        switch (home.service()) {
          case POSTGRES -> new PostgresServer(home);
          case KAFKA -> new KafkaServer(home);
        };
    Disk.write(home.address(), server.start(Loopback.freePort(home.port())));
    Poll.until("the lock file", () -> locks.tryTake(Lock.READY));
    while (!locks.tryTake(Lock.IN_USE)) {
      if (!server.isAlive()) {
        throw new EmbeddedException("The server stopped while it was in use");
      }
      boundLog(home);
      Thread.sleep(WATCH_INTERVAL_MILLIS);
    }
    locks.release(Lock.READY);
    server.stop();
  }

  private static void boundLog(ServerHome home) {
    try {
      home.rotateLogIfFull();
    } catch (IOException diskFull) {
      // The server may well outlive this, and the next round tries again.
    }
  }

  private static String rootMessage(Throwable failure) {
    if (failure instanceof EmbeddedException) {
      return String.valueOf(failure.getMessage());
    }
    return failure.getCause() == null ? failure.toString() : rootMessage(failure.getCause());
  }
}
