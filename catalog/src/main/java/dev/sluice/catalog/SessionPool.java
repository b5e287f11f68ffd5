package dev.sluice.catalog;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.schemas.error.UnreachableException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** Sessions that many threads take turns with. They must be left without locks or settings. */
public final class SessionPool implements AutoCloseable {
  private static final int SESSIONS = 8;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private final Database database;
  private final HikariDataSource connections;

  public SessionPool(Database database) {
    this.database = database;
    HikariConfig config = new HikariConfig();
    config.setDataSource(database.dataSource());
    config.setMaximumPoolSize(SESSIONS);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(LONGEST_WAIT.toMillis());
    config.setInitializationFailTimeout(-1);
    connections = new HikariDataSource(config);
  }

  public <T> T call(Function<Session, T> work) {
    try (Session session = borrow()) {
      return work.apply(session);
    }
  }

  public void run(Consumer<Session> work) {
    try (Session session = borrow()) {
      work.accept(session);
    }
  }

  @Override
  public void close() {
    connections.close();
  }

  private Session borrow() {
    try {
      return new Session(connections.getConnection(), database);
    } catch (SQLException e) {
      throw new UnreachableException("Cannot get a connection to Postgres: it is away or busy", e);
    }
  }
}
