package dev.sluice.builder.mart;

import dev.sluice.builder.mart.plan.Signed;
import dev.sluice.builder.table.Scratch;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The signed changes of one transaction, from which marts are maintained.
 *
 * <p>A relation is named as in the project's schema, without quotes: {@code d}, {@code d_history},
 * {@code d_snapshot}, or a mart. Whoever changes one tells this object of every change, in any
 * number of batches, and hands it to {@link Marts#refresh} before the commit. A relation that it
 * has not heard of counts as unchanged. Rows are kept only if a mart wants them, and while they are
 * few beside those that the mart reads. Otherwise the relation counts as changed in unknown rows,
 * and its marts, including one that is declared meanwhile, are recomputed.
 */
public final class Deltas {
  public static final int ADDED = 1;
  public static final int REMOVED = -1;

  private static final long ALL = Long.MAX_VALUE - 1;

  private final Session session;
  private final Map<String, Delta> deltas = new HashMap<>();

  /** What is known of one relation's changes. */
  private static final class Delta {
    final String source;
    long limit;
    long added;
    long removed;
    boolean unknown;
    boolean analyzed;
    @Nullable String table;

    Delta(String source, long limit) {
      this.source = source;
      this.limit = limit;
    }

    /** Returns how many more rows are kept. */
    long room() {
      return unknown ? 0 : limit - added - removed;
    }
  }

  /**
   * The recorded changes of a relation.
   *
   * @param table has the relation's columns and a sign
   * @param mayCancel whether some rows come and others go
   */
  public record Recorded(String table, long rows, boolean mayCancel) {}

  public Deltas(Session session) {
    this.session = session;
  }

  /** Returns the relations that a dataset may have. */
  public static Stream<String> relationsOf(String dataset) {
    return Stream.of(dataset, dataset + "_history", dataset + "_snapshot");
  }

  /** Keeps all the relation's rows, however many, and whether or not a mart wants them. */
  public void require(String relation) {
    delta(relation).limit = ALL;
  }

  /** Notes that the relation has changed, in rows that are not told. */
  public void unknown(String relation) {
    delta(relation).unknown = true;
  }

  /**
   * Runs a statement that adds or removes rows, records them, and returns their number.
   *
   * @param statement calls its target {@code t}, and has no WITH or RETURNING of its own
   * @param columns quoted and separated by commas; the relations' other columns are taken as NULL
   * @param relations those that gain or lose the rows
   */
  public long write(int sign, String statement, String columns, String... relations) {
    StringBuilder inserts = new StringBuilder();
    for (int i = 0; i < relations.length; i++) {
      String name = "kept" + i;
      insert(relations[i], columns, "SELECT %s, %d FROM written".formatted(columns, sign))
          .ifPresent(insert -> inserts.append(", %s AS (%s)".formatted(name, insert)));
    }
    long rows =
        inserts.isEmpty()
            ? session.execute(statement)
            : session.count(
                "WITH written AS (%s RETURNING t.*)%s SELECT count(*) FROM written"
                    .formatted(statement, inserts));
    for (String relation : relations) {
      count(relation, sign, rows);
    }
    return rows;
  }

  /**
   * Records rows that are written by other means, such as those that an update is about to replace.
   *
   * @param query yields the columns by name; it is run only if its rows are wanted
   */
  public void record(int sign, String query, String columns, String... relations) {
    for (String relation : relations) {
      insert(relation, columns, "SELECT %s, %d FROM (%s) written".formatted(columns, sign, query))
          .ifPresentOrElse(
              insert -> count(relation, sign, session.execute(insert)), () -> unknown(relation));
    }
  }

  /** Records the lines of a {@code COPY} that has added so many rows to the relations. */
  public void copied(ByteWriter lines, long rows, String columns, String... relations) {
    for (String relation : relations) {
      if (rows <= delta(relation).room()) {
        session.copyIn("COPY %s (%s) FROM STDIN".formatted(table(relation), columns), lines);
      }
      count(relation, ADDED, rows);
    }
  }

  public boolean isUnknown(String relation) {
    Delta delta = deltas.get(relation);
    return delta != null && delta.unknown;
  }

  /** Returns a relation's changes, unless it has none. They are complete unless it is unknown. */
  public Optional<Recorded> recorded(String relation) {
    return Optional.ofNullable(deltas.get(relation))
        .filter(delta -> delta.added + delta.removed > 0)
        .map(
            delta ->
                new Recorded(
                    table(relation),
                    delta.added + delta.removed,
                    delta.added > 0 && delta.removed > 0));
  }

  /** Tells whether any of a dataset's relations has changed. */
  boolean touches(String dataset) {
    return relationsOf(dataset)
        .anyMatch(relation -> isUnknown(relation) || recorded(relation).isPresent());
  }

  /** Keeps all the changes of one of a mart's workings, which is known by its qualified name. */
  void requireWorkings(String table) {
    deltas.put(table, new Delta(table, ALL));
  }

  /**
   * Returns the table of a relation's changes, once they are complete. Without their number,
   * Postgres would rather scan the other tables than use their indexes.
   */
  String analyzed(String relation) {
    Delta delta = delta(relation);
    if (!delta.analyzed) {
      session.execute("ANALYZE %s (%s)".formatted(table(relation), Signed.SIGN));
      delta.analyzed = true;
    }
    return table(relation);
  }

  /** Returns what forgets the relations that are first heard of from now on, after a rollback. */
  Runnable checkpoint() {
    Set<String> known = Set.copyOf(deltas.keySet());
    return () -> deltas.keySet().retainAll(known);
  }

  /**
   * Returns a statement that keeps the rows of a query, unless they are not wanted. Its caller then
   * has them {@linkplain #count counted}.
   *
   * @param query yields the columns and a sign, and has no LIMIT
   */
  Optional<String> insert(String relation, String columns, String query) {
    long room = delta(relation).room();
    return room == 0
        ? Optional.empty()
        : Optional.of(
            "INSERT INTO %s (%s, %s) %s LIMIT %d"
                .formatted(table(relation), columns, Signed.SIGN, query, room + 1));
  }

  void count(String relation, int sign, long rows) {
    Delta delta = delta(relation);
    if (rows > delta.room()) {
      delta.unknown = true;
    } else if (sign == ADDED) {
      delta.added += rows;
    } else {
      delta.removed += rows;
    }
  }

  private String table(String relation) {
    Delta delta = delta(relation);
    if (delta.table == null) {
      String columns = TableColumn.declarations(TableColumn.of(session, delta.source));
      delta.table =
          Scratch.empty(
              session,
              relation,
              "(%s, %s integer DEFAULT %d)".formatted(columns, Signed.SIGN, ADDED));
    }
    return delta.table;
  }

  private Delta delta(String relation) {
    return deltas.computeIfAbsent(
        relation,
        unheard ->
            new Delta(
                session.names().table(relation), new MartLedger(session).capacityFor(relation)));
  }
}
