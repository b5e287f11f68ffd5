package dev.sluice.builder.partition;

import dev.sluice.builder.history.Difference;
import dev.sluice.builder.history.Difference.State;
import dev.sluice.builder.history.Observation;
import dev.sluice.builder.history.RowShape;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.history.Timeline;
import dev.sluice.builder.history.Version;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.store.Head;
import dev.sluice.builder.store.Heads;
import dev.sluice.schemas.batch.Cut;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Micros;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies a span of a source's log to one key at a time. The log's order decides and nothing comes
 * late, so a key's past is not kept: only its current version, or when its last one ended.
 */
final class LogRevision implements Heads.Reviser {
  private final RowShape shape;
  private final List<Cut> cuts;
  private final ChangeStream changes;

  LogRevision(Definition definition, List<Cut> cuts, ChangeStream changes) {
    this.shape = new RowShape(definition);
    this.cuts = cuts;
    this.changes = changes;
  }

  /** Rebuilds a key's head from its versions in Postgres. */
  static Head restore(Head head, List<StagedRow> rows) {
    return rows.stream()
        .max(
            Comparator.comparingLong(StagedRow::time)
                .thenComparing(row -> row.kind() == StagedRow.Kind.OPENED))
        .map(
            last ->
                head(head, last.kind() == StagedRow.Kind.OPENED ? last.cells() : null, last.time()))
        .orElse(head);
  }

  @Override
  public Head revise(Head head, List<StagedRow> rows) {
    if (rows.isEmpty() && (cuts.isEmpty() || head.current() == null)) {
      return head;
    }
    List<Observation> said = said(head, rows);
    Timeline after = new Timeline(shape, head.current(), said);
    after.count(said, !rows.isEmpty(), changes.tally());
    State is = State.of(after);
    Difference.ofVersions(State.of(new Timeline(shape, head.current(), List.of())), is, changes);
    if (is.versions().isEmpty()) {
      return head;
    }
    Version last = is.versions().get(is.versions().size() - 1);
    if (last.equals(head.current())) {
      return head;
    }
    return last.current() ? head(head, last.row(), last.from()) : head(head, null, last.to());
  }

  /** Merges the key's rows with the cuts. Where the source's clock runs back, time stands still. */
  private List<Observation> said(Head head, List<StagedRow> sent) {
    boolean rejected = false;
    for (StagedRow row : sent) {
      rejected |= row.kind() == StagedRow.Kind.KEEP;
    }
    List<StagedRow> rows =
        rejected ? sent.stream().filter(row -> row.kind() != StagedRow.Kind.KEEP).toList() : sent;
    List<Observation> said = new ArrayList<>(rows.size());
    byte[] row = head.current() == null ? null : head.current().row();
    long time =
        head.current() != null
            ? head.current().from() + 1
            : head.past() != null ? head.past().time() : Micros.ALWAYS;

    for (int next = 0, nextCut = 0; next < rows.size() || nextCut < cuts.size(); ) {
      StagedRow staged = next < rows.size() ? rows.get(next) : null;
      if (staged != null && (nextCut == cuts.size() || staged.line() < cuts.get(nextCut).line())) {

        time = Math.max(time, staged.time());
        said.add(
            new Observation(
                new Stamp(time, 0, staged.line()), staged.kind().observed(), staged.cells(), true));
        row = nextCut < cuts.size() ? said.get(said.size() - 1).applyTo(row, shape) : row;
        next++;
        continue;
      }
      Cut cut = cuts.get(nextCut++);
      // A snapshot's row takes the place of the one before, and is no deletion and insertion.
      boolean renewed =
          staged != null
              && staged.kind() == StagedRow.Kind.PUT
              && staged.time() <= cut.time()
              && shape.setsAll(staged.cells());
      // A row that was sent and rejected is not gone from the source.
      if (row == null
          || renewed
          || shape.spares(cut, row)
          || (rejected && cut.spared().isPresent())) {
        continue;
      }
      time = Math.max(time, cut.time());
      Stamp stamp = new Stamp(time, 0, cut.line());
      Optional<Integer> mark = cut.spared().flatMap(Cut.Spared::mark);
      Observation gone =
          mark.isPresent()
              ? new Observation(
                  stamp, Observation.Kind.PUT, shape.marked(row, mark.get(), cut.time()), false)
              : new Observation(stamp, Observation.Kind.DELETE, row, false);
      said.add(gone);
      row = gone.applyTo(row, shape);
    }
    return said;
  }

  private static Head head(Keyed key, byte @Nullable [] row, long time) {
    if (row == null) {
      return new Head(key.hash(), key.key(), null, new Head.Past(time, 0));
    }
    Observation opener = new Observation(new Stamp(time, 0, 0), Observation.Kind.PUT, row, true);
    return new Head(key.hash(), key.key(), new Version(opener, Micros.NEVER, row), null);
  }
}
