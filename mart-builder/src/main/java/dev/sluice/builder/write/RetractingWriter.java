package dev.sluice.builder.write;

import dev.sluice.builder.history.Change;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Cut;
import dev.sluice.schemas.project.Definition;
import java.util.List;

/**
 * Deletes rows from the mirror of a table with no key: one equal row for each deletion, and those
 * that a cut takes.
 */
final class RetractingWriter implements RowWriter {
  private static final String GONE = "pg_temp.sluice_retractions";

  private final Target target;
  private final Session session;
  private final List<Cut> cuts;
  private final RowWriter rows;
  private final CopyBuffer gone;
  private long retractions;
  private long deleted;

  RetractingWriter(Target target, List<Cut> cuts, RowWriter rows) {
    this.target = target;
    this.session = target.session;
    this.cuts = cuts;
    this.rows = rows;
    gone =
        new CopyBuffer(session, "COPY " + GONE + " (" + Names.list(target.fields) + ") FROM STDIN");
    if (cuts.stream().anyMatch(cut -> cut.spared().isEmpty())) {
      deleted += delete("true");
    }
  }

  @Override
  public void write(Change change) {
    if (change.kind() != Change.Kind.ENDED) {
      rows.write(change);
      return;
    }
    if (retractions++ == 0) {
      session.execute(
          "CREATE TEMPORARY TABLE %s AS SELECT %s FROM %s WITH NO DATA"
              .formatted(GONE, Names.list(target.fields), target.current()));
    }
    gone.line().put(change.row()).put('\n');
  }

  @Override
  public Counts finish(Counts counts) {
    Counts written = rows.finish(counts);
    long found = retractions == 0 ? 0 : retract();
    for (Cut cut : cuts) {
      deleted +=
          cut.spared()
              .map(
                  spared ->
                      delete(
                          Names.quote(target.definition.fields().get(spared.field()).name())
                              + " IS DISTINCT FROM "
                              + session.literal(spared.value())))
              .orElse(0L);
    }
    return written.plus(new Counts(0, 0, 0, deleted + found, retractions - found, 0));
  }

  /** Rows are compared as text, since not every type has an equality. A dropped column is not. */
  private long retract() {
    gone.flush();
    session.execute("ANALYZE " + GONE);
String candidates = RowHashIndex.expression(target).map(hash -> "WHERE %1$s IN (SELECT %1$s FROM %2$s)".formatted(hash, GONE)).orElse("");
String image =
        "ROW("
            + Names.list(target.fields.stream().filter(Definition.Field::listed).toList())
            + ")::text";
    long found =
        delete(
            """
            (t.tableoid, t.ctid) IN (
              SELECT _table, _place FROM (
                SELECT _table, _place, _times, row_number() OVER (PARTITION BY _image ORDER BY _valid_from) AS _nth
                FROM (SELECT tableoid AS _table, ctid AS _place, _valid_from, %1$s AS _image FROM %2$s %4$s) held
                JOIN (SELECT %1$s AS _image, count(*) AS _times FROM %3$s GROUP BY 1) gone USING (_image)) matches
              WHERE _nth <= _times)"""
                .formatted(image, target.current(), GONE, candidates));
    session.execute("DROP TABLE " + GONE);
    return found;
  }

  private long delete(String condition) {
    return VersionTable.current(target).delete("WHERE " + condition);
  }
}
