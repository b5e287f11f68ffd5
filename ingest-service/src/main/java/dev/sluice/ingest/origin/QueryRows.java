package dev.sluice.ingest.origin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Access;
import dev.sluice.schemas.project.Place;
import dev.sluice.schemas.project.Project;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyInputStream;

/**
 * The rows of a Postgres query at one moment, as JSON Lines, which keep NULL apart from empty text.
 */
final class QueryRows extends ProxyInputStream {
  /**
   * JSON has no raw control characters, so with these as quote and delimiter nothing is escaped.
   */
  private static final String COPY =
      """
      COPY (SELECT translate(row_to_json(sluice_row.*)::text, E'\\r\\n', '  ') FROM (%s
      ) AS sluice_row) TO STDOUT (FORMAT csv, QUOTE E'\\x01', DELIMITER E'\\x02')""";

  /** An unchanged table should give its rows in the same order, and so the same digest. */
  private static final String SETTINGS =
      """
      SET default_transaction_read_only = on;
      SET synchronize_seqscans = off;
      SET max_parallel_workers_per_gather = 0""";

  private final Session session;
  private final String location;

  private QueryRows(InputStream rows, Session session, String location) {
    super(rows);
    this.session = session;
    this.location = location;
  }

  /**
   * Returns the query as an origin.
   *
   * @param own connects to the project's database
   * @param once whether its first result stands, so that it need not be run again
   */
  static Origin origin(Place.Query query, Project project, Supplier<Session> own, boolean once) {
    Optional<Database> other =
        query
            .database()
            .map(
                address ->
                    new Database(
                        withLogin(address, query.access()), project.name(), project.timeZone()));
    String location =
        query.name() + " in " + other.map(Database::address).orElse("the project's database");
    Remote.Facts facts =
        once ? Remote.Facts.ofVersion(location + ": " + query.sql().hashCode()) : Remote.Facts.NONE;
    return new Remote(
        query.name(),
        location,
        () -> facts,
        unused -> open(other.map(Database::connect).orElseGet(own), query.sql(), location));
  }

  private static InputStream open(Session session, String sql, String location) throws IOException {
    String copy = COPY.formatted(sql.strip().replaceFirst(";+$", ""));
    try {
      session.execute(SETTINGS);
      return new QueryRows(
          session.call(jdbc -> new PGCopyInputStream(jdbc.unwrap(PGConnection.class), copy)),
          session,
          location);
    } catch (PostgresException e) {
      session.close();
      throw failure(e, location);
    }
  }

  @Override
  protected void handleIOException(IOException e) throws IOException {
    throw e.getCause() instanceof SQLException cause
        ? failure(new PostgresException(cause), location)
        : e;
  }

  @Override
  public void close() {
    session.abort();
  }

  private static IOException failure(PostgresException cause, String location) {
    if (cause.refused()) {
      throw new RefusedException("Cannot read " + location + ": " + cause.getMessage(), cause);
    }
    return new IOException(cause.getMessage(), cause);
  }

  private static String withLogin(String address, Access access) {
    return withOption(withOption(address, "user", access.user()), "password", access.password());
  }

  private static String withOption(String address, String name, Optional<String> value) {
    return value
        .map(
            text ->
                address
                    + (address.matches("(?s).*\\?\\w+=.*") ? "&" : "?")
                    + name
                    + "="
                    + URLEncoder.encode(text, UTF_8))
        .orElse(address);
  }
}
