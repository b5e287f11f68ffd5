package dev.sluice.catalog;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs users' own SQL, and hands over its results as Postgres prints them. */
public final class AdHocQuery {
  private static final int FETCH_ROWS = 1000;

  private AdHocQuery() {}

  /** Receives each result in turn. */
  public interface Results {
    void columns(List<String> names, List<Boolean> numeric);

    /** Takes a row, in which NULL is an empty string. */
    void row(List<String> cells);

    void end();
  }

  public static void run(Session session, String sql, Results results) {
    // Rows are streamed only in a transaction, which commands such as VACUUM refuse.
    if (sql.matches("(?is)[\\s(]*(select|with|table|values)\\b.*")) {
      session.atomically(() -> execute(session, sql, results));
    } else {
      execute(session, sql, results);
    }
  }

  /** Hands over the first rows of a table, in the order of its first column where that has one. */
  public static void preview(Session session, String table, int rows, Results results) {
    String select = "SELECT * FROM " + session.names().table(table);
    try {
      run(session, select + " ORDER BY 1 LIMIT " + rows, results);
    } catch (PostgresException e) {
      if (!e.state().equals("42883")) {
        throw e;
      }
      run(session, select + " LIMIT " + rows, results);
    }
  }

  public static long count(Session session, String table) {
    return session.count("SELECT count(*) FROM " + session.names().table(table));
  }

  private static boolean execute(Session session, String sql, Results results) {
    return session.call(
        jdbc -> {
          try (Statement statement = jdbc.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_ROWS);
            for (boolean rows = statement.execute(sql);
                rows || statement.getLargeUpdateCount() >= 0;
                rows = statement.getMoreResults()) {
              if (rows) {
                try (ResultSet result = statement.getResultSet()) {
                  handOver(result, results);
                }
              }
            }
            return true;
          }
        });
  }

  private static void handOver(ResultSet rows, Results results) throws SQLException {
    ResultSetMetaData meta = rows.getMetaData();
    List<String> names = new ArrayList<>();
    List<Boolean> numeric = new ArrayList<>();
    for (int column = 1; column <= meta.getColumnCount(); column++) {
      names.add(meta.getColumnLabel(column));
      numeric.add(meta.isSigned(column));
    }
    results.columns(names, numeric);
    while (rows.next()) {
      List<String> cells = new ArrayList<>(names.size());
      for (int column = 1; column <= names.size(); column++) {
        cells.add(Objects.requireNonNullElse(rows.getString(column), ""));
      }
      results.row(cells);
    }
    results.end();
  }
}
