package dev.sluice.builder.mart;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.builder.table.ProjectFixture;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Session;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A project whose tables are written in SQL, and whose changes are recorded as the writers do. */
abstract class MartFixture extends ProjectFixture {
  /** The changes of one transaction. */
  static final class Commit {
    private final Session session;
    private final Deltas deltas;
    private final Set<String> datasets = new HashSet<>();

    private Commit(Session session) {
      this.session = session;
      deltas = new Deltas(session);
    }

    /**
     * Takes a query for rows without their version columns. Those whose key is taken are left out.
     */
    Commit insert(String dataset, String rows) {
      return write(
          Deltas.ADDED,
          dataset,
          "INSERT INTO %s AS t SELECT *, '2024-01-01Z', 'one' FROM (%s) v ON CONFLICT DO NOTHING"
              .formatted(dataset, rows));
    }

    Commit delete(String dataset, String condition) {
      return write(Deltas.REMOVED, dataset, "DELETE FROM " + dataset + " t WHERE " + condition);
    }

    Commit update(String dataset, String assignments, String condition) {
      deltas.record(
          Deltas.REMOVED,
          "SELECT * FROM " + dataset + " WHERE " + condition,
          columns(dataset),
          dataset);
      return write(
          Deltas.ADDED,
          dataset,
          "UPDATE " + dataset + " t SET " + assignments + " WHERE " + condition);
    }

    private Commit write(int sign, String dataset, String statement) {
      datasets.add(dataset);
      deltas.write(sign, statement, columns(dataset), dataset);
      return this;
    }

    private String columns(String dataset) {
      return TableColumn.of(session, dataset).stream()
          .map(TableColumn::quoted)
          .collect(joining(", "));
    }
  }

  static void commit(Session through, Marts.Pace pace, Consumer<Commit> changes) {
    through.atomically(
        () -> {
          Commit commit = new Commit(through);
          changes.accept(commit);
          new Marts(through).refresh(commit.datasets, commit.deltas, pace);
        });
  }

  void commit(Consumer<Commit> changes) {
    commit(session, Marts.Pace.DELIVERY, changes);
  }

  /** Returns the rows, as text, that a mart has too many or too few of, with the difference. */
  List<String> differences(String mart) {
    String query = requireNonNull(marts.get(mart));
    return session.only(
        """
        SELECT ARRAY(SELECT concat_ws(' ', '%s', line, sum(sign))
          FROM (SELECT m::text, 1 FROM %1$s m UNION ALL SELECT q::text, -1 FROM (%s) q) lines (line, sign)
          GROUP BY line HAVING sum(sign) <> 0)"""
            .formatted(mart, query),
        row -> List.of((String[]) row.getArray(1).getArray()));
  }

  /** Returns the marts whose last refresh ran their whole query. */
  List<String> recomputed() {
    return rows("SELECT mart FROM META.marts WHERE recomputed");
  }
}
