package dev.sluice.cli.fault.rig;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.cli.fault.Keepers;
import dev.sluice.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;

/** A Postgres that the rig may break, on a small disk. */
final class OwnPostgres implements AutoCloseable {
  final SmallDisk disk;
  private volatile EmbeddedPostgres server;

  OwnPostgres(Path directory) throws IOException {
    disk = new SmallDisk(directory.resolve("postgres-disk"));
    server = EmbeddedPostgres.join(disk.root);
    try (Session session = new Database(url(), "public", ZoneOffset.UTC).connect()) {
      session.execute("ALTER SYSTEM SET max_wal_size = '96MB'");
      session.execute("SELECT pg_reload_conf()");
    }
  }

  String url() {
    return server.url();
  }

  /** Returns the keeper, the postmaster and its children. */
  List<ProcessHandle> processes() {
    return Keepers.processes(disk.root.resolve("postgres"));
  }

  /** Shuts it down in good order, if it still runs, and starts it. */
  void restart() {
    server.close();
    server = EmbeddedPostgres.join(disk.root);
  }

  @Override
  public void close() {
    try (disk) {
      processes().forEach(ProcessHandle::destroyForcibly);
      server.close();
    }
  }
}
