package dev.sluice.benchmarks;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.postgresql.PGConnection;

/** The one Postgres that every contender writes to. */
final class Database implements AutoCloseable {
  final URI url;
  private final Connection connection;

  Database(String url) throws SQLException {
    this.url = URI.create(url);
    this.connection = DriverManager.getConnection(jdbcUrl(), user(), password());
    execute("SET TimeZone = 'UTC'"); // As in the project, whose marts are checked here.
    for (String setting : List.of("fsync", "synchronous_commit")) {
      if (!show(setting).equals("on")) {
        throw new IllegalStateException("Cannot measure with " + setting + " off");
      }
    }
  }

  String jdbcUrl() {
    return "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath();
  }

  String user() {
    return url.getUserInfo().split(":", 2)[0];
  }

  String password() {
    return url.getUserInfo().split(":", 2)[1];
  }

  String show(String setting) throws SQLException {
    return value("SHOW " + setting);
  }

  String value(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      result.next();
      return result.getString(1);
    }
  }

  boolean holds(String query) throws SQLException {
    return value(query).equals("t");
  }

  long count(String table, String condition) throws SQLException {
    return Long.parseLong(value("SELECT count(*) FROM " + table + " WHERE " + condition));
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  void copy(Path file, String table) throws SQLException, IOException {
    copy(file, table, Row.eachColumn(Row.Column::name));
  }

  void copy(Path file, String table, String columns) throws SQLException, IOException {
    try (InputStream in = Files.newInputStream(file)) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY %s (%s) FROM STDIN (FORMAT csv, HEADER)".formatted(table, columns), in);
    }
  }

  void copyOut(String rows, String options, Path file) throws SQLException, IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyOut("COPY " + rows + " TO STDOUT " + options, out);
    }
  }

  /** Makes room for another project of the same name. */
  void dropProject() throws SQLException {
    execute("DROP SCHEMA IF EXISTS %s, %<s_meta CASCADE".formatted(SluiceProject.SCHEMA));
  }

  /** Finishes the work that a step left behind, so that the next is not charged for it. */
  void settle() throws SQLException {
    execute("VACUUM ANALYZE");
    execute("CHECKPOINT");
  }

  void check(String relation, Digest expected) throws SQLException {
    check(relation, Row.eachColumn(Row.Column::asText), expected);
  }

  /** Takes SQL for the cells of a row, as its line in the CSV file spells them. */
  void check(String relation, String cells, Digest expected) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(Digest.query(relation, cells))) {
      result.next();
      Digest found =
          new Digest(result.getLong(1), result.getBigDecimal(2).toBigInteger().longValue());
      if (!found.equals(expected)) {
        throw new IllegalStateException(
            "Wrong rows in %s: expected %s, found %s".formatted(relation, expected, found));
      }
    }
  }

  /** Fails unless two queries yield the same rows. */
  void checkSame(String found, String expected) throws SQLException {
    String differences =
        value(
            "WITH a AS (%s), b AS (%s) SELECT count(*) FROM ((TABLE a EXCEPT ALL TABLE b) UNION ALL (TABLE b EXCEPT ALL TABLE a)) d"
                .formatted(found, expected));
    if (!differences.equals("0")) {
      throw new IllegalStateException("Wrong rows in %s: %s differ".formatted(found, differences));
    }
  }

  void checkHistory(String history, Digest current, Digest closed) throws SQLException {
    check(history + " WHERE _valid_to IS NULL", current);
    check(history + " WHERE _valid_to IS NOT NULL", closed);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
