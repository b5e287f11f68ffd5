package dev.sluice.cli.fault.rig;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Three brokers, a Postgres, and two processes of each role under full traffic. */
final class Site implements AutoCloseable {
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  Path directory;
  Brokers brokers;
  OwnPostgres postgres;

  /** Holds the first builder's stores. */
  SmallDisk stateDisk;

  Rig rig;
  Traffic traffic;

  /** Starts it. Whatever has started by a failure is stopped by {@link #close}. */
  void start(Path folder, long seed) throws Exception {
    directory = folder;
    brokers = own(new Brokers(folder));
    postgres = own(new OwnPostgres(folder));
    stateDisk = own(new SmallDisk(folder.resolve("state-disk")));
    rig = own(new Rig(folder, postgres::url, brokers.address));
    rig.watch(brokers.nodes);
    Background.until("the brokers", brokers::areWhole);
    traffic =
        own(
            Traffic.full(
                rig,
                seed,
                brokers.nodes.size(),
                () -> {
                  for (Path disk : List.of(stateDisk.root, folder)) {
                    rig.addBuilder(disk, Rig.JVM);
                    rig.addIngest(Rig.JVM);
                  }
                }));
    traffic.awaitProgress();
  }

  boolean hasSmallDisks() {
    return brokers.disk.mounted && postgres.disk.mounted && stateDisk.mounted;
  }

  @Override
  public void close() throws Exception {
    if (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } finally {
        close();
      }
    }
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }
}
