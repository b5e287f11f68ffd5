package dev.sluice.catalog;

import dev.sluice.schemas.codec.ByteWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/**
 * One connection to Postgres, for one thread at a time. Failures are {@link PostgresException}s.
 */
public final class Session implements AutoCloseable {
  private static final int FETCH_ROWS = 1000;

  private final Connection connection;
  private final Database database;
  private @Nullable CopyIn unfinished;

  /** Reads the row that a result stands on. */
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Work that needs JDBC itself. */
  public interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  Session(Connection connection, Database database) {
    this.connection = connection;
    this.database = database;
  }

  public Names names() {
    return database.names();
  }

  /** Opens a second connection, for work that commits apart from this one's transaction. */
  public Session another() {
    return database.connect();
  }

  /** Runs SQL without parameters, in which a question mark is therefore an operator. */
  public long execute(String sql) {
    return call(
        jdbc -> {
          try (Statement statement = jdbc.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getLargeUpdateCount();
          }
        });
  }

  /** Runs a statement and returns the number of rows that it changed. */
  public long update(String sql, @Nullable Object... parameters) {
    return call(
        jdbc -> {
          try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeLargeUpdate();
          }
        });
  }

  public <T> List<T> query(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
    return call(
        jdbc -> {
          try (PreparedStatement statement = prepare(sql, parameters);
              ResultSet rows = statement.executeQuery()) {
            List<T> result = new ArrayList<>();
            while (rows.next()) {
              result.add(mapper.map(rows));
            }
            return result;
          }
        });
  }

  /** Hands over the rows of a query one by one, in bounded memory. */
  public <T> void stream(
      String sql, RowMapper<T> mapper, Consumer<T> action, @Nullable Object... parameters) {
    // The driver uses a cursor only inside a transaction.
    atomically(
        () ->
            call(
                jdbc -> {
                  try (PreparedStatement statement = prepare(sql, parameters)) {
                    statement.setFetchSize(FETCH_ROWS);
                    try (ResultSet rows = statement.executeQuery()) {
                      while (rows.next()) {
                        action.accept(mapper.map(rows));
                      }
                    }
                    return true;
                  }
                }));
  }

  public <T> Optional<T> first(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
    return query(sql, mapper, parameters).stream().findFirst();
  }

  /** Runs a query that yields one boolean. */
  public boolean holds(String sql, @Nullable Object... parameters) {
    return first(sql, row -> row.getBoolean(1), parameters).orElse(false);
  }

  /** Runs a query without parameters that yields one number. */
  public long count(String sql) {
    return call(jdbc -> firstRow(jdbc, sql, row -> row.getLong(1))).orElse(0L);
  }

  /** Runs a statement without parameters that yields one row. */
  public <T> T only(String sql, RowMapper<T> mapper) {
    return call(jdbc -> firstRow(jdbc, sql, mapper)).orElseThrow();
  }

  /** Spells text as a string constant, for a statement that cannot have parameters. */
  public String literal(String text) {
    return "'" + call(jdbc -> jdbc.unwrap(PGConnection.class).escapeLiteral(text)) + "'";
  }

  /** Runs {@code COPY ... FROM STDIN} on the given lines. */
  public void copyIn(String sql, ByteWriter lines) {
    startCopy(sql, lines);
    finishCopy();
  }

  /** Sends the lines, and lets Postgres work on them until the session is next used. */
  public void startCopy(String sql, ByteWriter lines) {
    unfinished =
        call(
            jdbc -> {
              CopyIn copy = jdbc.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
              copy.writeToCopy(lines.array(), 0, lines.size());
              copy.flushCopy();
              return copy;
            });
  }

  /** Waits for the {@code COPY} that was started, if any, and throws if that has failed. */
  public void finishCopy() {
    CopyIn copy = unfinished;
    if (copy != null) {
      unfinished = null;
      callAtOnce(jdbc -> copy.endCopy());
    }
  }

  /** Runs {@code COPY ... TO STDOUT}, and hands over each line with its line end. */
  public void copyOut(String sql, Consumer<byte[]> lines) {
    call(
        jdbc -> {
          CopyOut copy = jdbc.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
          try {
            for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
              lines.accept(line);
            }
          } finally {
            if (copy.isActive()) {
              jdbc.abort(
                  Runnable::run); // The rest of the output would block every later statement.
            }
          }
          return true;
        });
  }

  /** Does the work whole or not at all: in a transaction or, inside one, in a savepoint. */
  public <T> T atomically(Supplier<T> work) {
    return enclose(work, true);
  }

  public void atomically(Runnable work) {
    atomically(
        () -> {
          work.run();
          return true;
        });
  }

  /** Does the work and then takes it back. */
  public <T> T tentatively(Supplier<T> work) {
    return enclose(work, false);
  }

  public <T> T call(Work<T> work) {
    finishCopy();
    return callAtOnce(work);
  }

  /** Cuts the connection. Any thread may call this. */
  public void abort() {
    callAtOnce(
        jdbc -> {
          jdbc.abort(Runnable::run);
          return true;
        });
  }

  @Override
  public void close() {
    callAtOnce(
        jdbc -> {
          jdbc.close();
          return true;
        });
  }

  private <T> T callAtOnce(Work<T> work) {
    try {
      return work.run(connection);
    } catch (SQLException e) {
      throw new PostgresException(e);
    }
  }

  private static <T> Optional<T> firstRow(Connection jdbc, String sql, RowMapper<T> mapper)
      throws SQLException {
    try (Statement statement = jdbc.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet row = statement.executeQuery(sql)) {
        return row.next() ? Optional.of(mapper.map(row)) : Optional.empty();
      }
    }
  }

  private <T> T enclose(Supplier<T> work, boolean keep) {
    boolean nested = !call(Connection::getAutoCommit);
    if (nested) {
      execute("SAVEPOINT work");
    } else {
      setAutoCommit(false);
    }
    T result;
    try {
      result = work.get();
      finishCopy();
    } catch (RuntimeException | Error failure) {
      for (Runnable step : List.<Runnable>of(this::finishCopy, () -> finish(nested, false))) {
        try {
          step.run();
        } catch (PostgresException e) {
          failure.addSuppressed(e);
        }
      }
      throw failure;
    }
    finish(nested, keep);
    return result;
  }

  private void finish(boolean nested, boolean keep) {
    if (nested) {
      execute(keep ? "RELEASE work" : "ROLLBACK TO work; RELEASE work");
      return;
    }
    try {
      execute(keep ? "COMMIT" : "ROLLBACK");
    } finally {
      setAutoCommit(true);
    }
  }

  private void setAutoCommit(boolean on) {
    call(
        jdbc -> {
          jdbc.setAutoCommit(on);
          return on;
        });
  }

  private PreparedStatement prepare(String sql, @Nullable Object... parameters)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }
}
