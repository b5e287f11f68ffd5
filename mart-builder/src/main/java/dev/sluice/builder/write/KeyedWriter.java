package dev.sluice.builder.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.history.Change.Kind;
import dev.sluice.builder.table.Scratch;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.type.CopyText;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the changes of a dataset with a key. New keys and closed versions go straight into their
 * tables; all else is gathered in a temporary table and applied with one statement for each kind of
 * change.
 */
final class KeyedWriter implements RowWriter {
  private final Target target;
  private final Session session;
  private final VersionTable current;
  private final VersionTable closed;
  private final ObservationWriter observations;
  private final Map<Kind, Long> gatheredCounts = new EnumMap<>(Kind.class);
  private final CopyBuffer opened;
  private final CopyBuffer closing;

  /** Under a unique index of the user's, a new row has to wait for the old ones to go. */
  private final boolean opensDirectly;

  private @Nullable Gathered gathered;

  private record Gathered(String table, CopyBuffer lines) {}

  KeyedWriter(Target target) {
    this.target = target;
    session = target.session;
    current = VersionTable.current(target);
    observations = new ObservationWriter(session, target.definition.dataset());
    opened = current.copy();
    closed = VersionTable.closed(target);
    closing = closed.copy();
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
    } else if (change.kind() == Kind.CLOSED && !gatheredCounts.containsKey(Kind.WITHDRAWN)) {
      // A version that takes another's place comes after its withdrawal, and has to wait for that.
      appendWithEnd(change, closing.line()).put('\n');
    } else {
      gather(change);
    }
  }

  @Override
  public Counts finish(Counts counts) {
    opened.flush();
    closing.flush();
    observations.finish();
    if (gathered != null) {
      gathered.lines().flush();
      applyAll(gathered.table());
    }
    return counts;
  }

  private void applyAll(String table) {
    List<Integer> key = target.definition.key();
    session.execute(
        "ANALYZE %s (kind, %s)"
            .formatted(table, key.stream().map(id -> "c" + id).collect(joining(", "))));
    String sameKey =
        key.stream()
            .map(id -> "t." + Names.quote(target.fields.get(id).name()) + " = g.c" + id)
            .collect(joining(" AND ", "", " AND "));
    String values =
        cells().map(cell -> "g." + cell).collect(joining(", ")) + ", g.valid_from, g.delivery";
    String from = table + " g WHERE ";
    apply(Kind.ENDED, kind -> current.delete("USING " + from + sameKey + kind));
    apply(
        Kind.SUPERSEDING,
        kind ->
            current.update(
                "(" + target.columns() + ") = (" + values + ")",
                Optional.of(table + " g"),
                sameKey + kind));
    apply(Kind.OPENED, kind -> current.insert("SELECT " + values + " FROM " + from + kind));
    apply(
        Kind.WITHDRAWN,
        kind ->
            closed.delete("USING " + from + sameKey + "t._valid_from = g.valid_from AND " + kind));
    apply(
        Kind.CLOSED,
        kind -> closed.insert("SELECT " + values + ", g.valid_to FROM " + from + kind));
  }

  private void gather(Change change) {
    if (gathered == null) {
      String table =
          Scratch.empty(
              session,
              target.fields.toString(),
              "(%s, valid_from, delivery, valid_to, kind) AS SELECT %s, _valid_to, 0 FROM %s WITH NO DATA"
                  .formatted(cells().collect(joining(", ")), target.columns(), target.closed()));
      gathered = new Gathered(table, new CopyBuffer(session, "COPY " + table + " FROM STDIN"));
    }
    gatheredCounts.merge(change.kind(), 1L, Long::sum);
    appendWithEnd(change, gathered.lines().line())
        .put('\t')
        .put('0' + change.kind().ordinal())
        .put('\n');
  }

  private ByteWriter appendWithEnd(Change change, ByteWriter line) {
    target.appendVersion(change, line).put('\t');
    if (change.to() == Micros.NEVER) {
      line.put(CopyText.NULL);
    } else {
      Timestamps.appendUtc(change.to(), line);
    }
    return line;
  }

  /** Takes a statement that is given the condition on the kind, and returns its number of rows. */
  private void apply(Kind kind, ToLongFunction<String> statement) {
    long expected = gatheredCounts.getOrDefault(kind, 0L);
    if (expected > 0 && statement.applyAsLong("g.kind = " + kind.ordinal()) != expected) {
      throw new RefusedException(
          "rows of %s were changed outside Sluice. `sluice recover %s` takes the table as it now is"
              .formatted(target.definition.dataset(), target.definition.dataset()));
    }
  }

  private Stream<String> cells() {
    return IntStream.range(0, target.fields.size()).mapToObj(id -> "c" + id);
  }
}
