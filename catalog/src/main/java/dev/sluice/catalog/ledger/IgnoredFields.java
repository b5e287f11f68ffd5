package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import java.util.List;
import java.util.Map;

/** Counts the streamed rows that had a field which is no column. */
public final class IgnoredFields {
  private static final int MAX_FIELDS = 1000;
  private static final int MAX_NAME_CHARS = 200;

  private final Session session;
  private final String table;

  public record Entry(String field, long rows) {}

  public IgnoredFields(Session session) {
    this.session = session;
    this.table = session.names().meta("ignored_fields");
  }

  public List<Entry> of(String dataset) {
    return session.query(
        "SELECT field, occurrences FROM " + table + " WHERE dataset = ? ORDER BY field",
        row -> new Entry(row.getString(1), row.getLong(2)),
        dataset);
  }

  /** Adds to the counts. A sender that makes up names without end fills only so many. */
  public void add(String dataset, Map<String, Long> counts) {
    if (counts.isEmpty()) {
      return;
    }
    session.update(
        """
        INSERT INTO %s AS t SELECT dataset, field, sum(n)
        FROM (SELECT ? AS dataset, left(name, %d) AS field, n FROM unnest(?::text[], ?::bigint[]) u(name, n)) given
        WHERE (SELECT count(*) < %d OR bool_or(field = given.field) FROM %1$s WHERE dataset = given.dataset)
        GROUP BY 1, 2
        ON CONFLICT (dataset, field) DO UPDATE SET occurrences = t.occurrences + excluded.occurrences"""
            .formatted(table, MAX_NAME_CHARS, MAX_FIELDS),
        dataset,
        counts.keySet().stream().map(name -> name.replace('\0', ' ')).toArray(String[]::new),
        counts.values().toArray(Long[]::new));
  }
}
