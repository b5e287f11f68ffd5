package dev.sluice.builder.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.history.Change.Kind;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.type.CopyText;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the changes of a dataset with a key. New keys go straight into the table; all else is
 * gathered in a temporary table and applied with one statement for each kind of change.
 */
final class KeyedWriter implements RowWriter {
  private static final String GATHERED = "pg_temp.sluice_changes";
  private static final int ROWS_WORTH_STATISTICS = 500;

  private final Target target;
  private final Session session;
  private final ObservationWriter observations;
  private final Map<Kind, Long> gatheredCounts = new EnumMap<>(Kind.class);
  private final CopyBuffer gathered;
  private final CopyBuffer opened;

  /** Under a unique index of the user's, a new row has to wait for the old ones to go. */
  private final boolean opensDirectly;

  KeyedWriter(Target target) {
    this.target = target;
    session = target.session;
    observations = new ObservationWriter(session, target.definition.dataset());
    gathered = new CopyBuffer(session, "COPY " + GATHERED + " FROM STDIN");
    opened =
        new CopyBuffer(
            session, "COPY " + target.current() + " (" + target.columns() + ") FROM STDIN");
    opensDirectly =
        !session.holds(
            "SELECT true FROM pg_index WHERE indrelid = ?::regclass AND (indisunique OR indisexclusion) AND NOT indisprimary",
            target.current());
  }

  @Override
  public void write(Change change) {
    if (change.kind() == Kind.OBSERVED || change.kind() == Kind.FORGOTTEN) {
      observations.write(change);
    } else if (change.kind() == Kind.OPENED && opensDirectly) {
      target.appendVersion(change, opened.line()).put('\n');
    } else {
      gather(change);
    }
  }

  @Override
  public Counts finish(Counts counts) {
    opened.flush();
    gathered.flush();
    observations.finish();
    if (gatheredCounts.values().stream().mapToLong(Long::longValue).sum()
        >= ROWS_WORTH_STATISTICS) {
      session.execute(
          "ANALYZE "
              + GATHERED
              + " (kind, "
              + target.definition.key().stream().map(id -> "c" + id).collect(joining(", "))
              + ")");
    }
    String sameKey =
        target.definition.key().stream()
            .map(id -> "t." + Names.quote(target.fields.get(id).name()) + " = g.c" + id)
            .collect(joining(" AND "));
    String values =
        cells().map(cell -> "g." + cell).collect(joining(", ")) + ", g.valid_from, g.delivery";
    String from = GATHERED + " g WHERE ";
    apply(Kind.ENDED, "DELETE FROM " + target.current() + " t USING " + from + sameKey + " AND ");
    apply(
        Kind.SUPERSEDING,
        "UPDATE "
            + target.current()
            + " t SET ("
            + target.columns()
            + ") = ("
            + values
            + ") FROM "
            + from
            + sameKey
            + " AND ");
    apply(
        Kind.OPENED,
        "INSERT INTO "
            + target.current()
            + " ("
            + target.columns()
            + ") SELECT "
            + values
            + " FROM "
            + from);
    apply(
        Kind.WITHDRAWN,
        "DELETE FROM "
            + target.closed()
            + " t USING "
            + from
            + sameKey
            + " AND t._valid_from = g.valid_from AND ");
    apply(
        Kind.CLOSED,
        "INSERT INTO "
            + target.closed()
            + " ("
            + target.columns()
            + ", _valid_to) SELECT "
            + values
            + ", g.valid_to FROM "
            + from);
    return counts;
  }

  private void gather(Change change) {
    if (gatheredCounts.isEmpty()) {
      session.execute(
          "CREATE TEMPORARY TABLE %s (%s, valid_from, delivery, valid_to, kind) ON COMMIT DROP AS SELECT %s, _valid_to, 0 FROM %s WITH NO DATA"
              .formatted(
                  GATHERED, cells().collect(joining(", ")), target.columns(), target.closed()));
    }
    gatheredCounts.merge(change.kind(), 1L, Long::sum);
    ByteWriter line = target.appendVersion(change, gathered.line()).put('\t');
    if (change.to() == Micros.NEVER) {
      line.put(CopyText.NULL);
    } else {
      Timestamps.appendUtc(change.to(), line);
    }
    line.put('\t').put('0' + change.kind().ordinal()).put('\n');
  }

  private void apply(Kind kind, String statementUpToLastCondition) {
    long expected = gatheredCounts.getOrDefault(kind, 0L);
    if (expected > 0
        && session.execute(statementUpToLastCondition + "g.kind = " + kind.ordinal()) != expected) {
      throw new RefusedException(
          "rows of %s were changed outside Sluice. `sluice recover %s` takes the table as it now is"
              .formatted(target.definition.dataset(), target.definition.dataset()));
    }
  }

  private Stream<String> cells() {
    return IntStream.range(0, target.fields.size()).mapToObj(id -> "c" + id);
  }
}
