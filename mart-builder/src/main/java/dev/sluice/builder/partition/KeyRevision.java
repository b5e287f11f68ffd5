package dev.sluice.builder.partition;

import dev.sluice.builder.history.Difference;
import dev.sluice.builder.history.Difference.State;
import dev.sluice.builder.history.Observation;
import dev.sluice.builder.history.Revision;
import dev.sluice.builder.history.RowShape;
import dev.sluice.builder.history.Stamp;
import dev.sluice.builder.history.Sweep;
import dev.sluice.builder.history.Timeline;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.store.Head;
import dev.sluice.builder.store.Heads;
import dev.sluice.builder.store.PastObservations;
import dev.sluice.builder.store.SortedBytes;
import dev.sluice.schemas.project.Mode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Applies a batch to one key at a time: revises its timeline, stores that, and emits the changes.
 */
final class KeyRevision implements Heads.Reviser {
  private final RowShape shape;
  private final PastObservations past;
  private final ChangeStream changes;
  private final Revision revision;
  private final Revision atTheEnd;
  private final Optional<Statements> statements;
  private final boolean wholeTable;

  /** The whole-table delivery whose rejected rows are replayed. */
  private final Optional<Sweep> amended;

  KeyRevision(Plan plan, SortedBytes history, ChangeStream changes) {
    this.changes = changes;
    shape = new RowShape(plan.definition());
    past = new PastObservations(history, plan.generation());
    revision = plan.revision();
    atTheEnd = revision.atTheEnd();
    statements = plan.action().subject().map(delivery -> new Statements(plan, delivery, changes));
    wholeTable =
        plan.definition().mode() == Mode.REPLACE && !(plan.action() instanceof Action.Stream);
    amended =
        plan.action()
            .subject()
            .filter(delivery -> wholeTable && plan.action() instanceof Action.Replay)
            .map(Sweep::of);
  }

  @Override
  public Head revise(Head head, List<StagedRow> rows) {
    Sweep added = revision.added().orElse(null);
    if (added != null
        && rows.size() == 1
        && repeatsCurrentRow(head, rows.get(0))
        && onlyExtends(head, added.stamp())) {
      changes.tally().unchanged(); // The bulk of a table's next delivery ends here.
      changes.measure(rows.get(0));
      return head;
    }
    List<Observation> said = said(head, rows);
    if (said.isEmpty() && !losesObservations(head)) {
      return head;
    }
    boolean extension = !said.isEmpty() && onlyExtends(head, said.get(0).stamp());
    Timeline before =
        extension
            ? new Timeline(shape, head.current(), List.of())
            : new Timeline(shape, null, past.allOf(head));
    Timeline after = before.revise(extension ? atTheEnd : revision, said, head.key());
    after.count(said, !rows.isEmpty(), changes.tally());
    if (after.equals(before)) {
      return head;
    }
    State was = State.of(before);
    State is = State.of(after);
    Difference.between(was, is, changes);
    List<Observation> pastNow = is.past();
    Difference.between(
        was.past(), pastNow, gone -> past.remove(head, gone), come -> past.add(head, come));
    return new Head(
        head.hash(),
        head.key(),
        is.current(),
        Head.Past.extend(extension ? head.past() : null, pastNow));
  }

  private List<Observation> said(Head head, List<StagedRow> rows) {
    if (statements.isEmpty() || (rows.isEmpty() && revision.added().isEmpty())) {
      return List.of();
    }
    if (!wholeTable) {
      return statements.get().ofMutations(rows);
    }
    Observation earlier =
        amended.isEmpty()
            ? null
            : new Timeline(shape, null, past.allOf(head))
                .saidBy(amended.get(), shape.keyRow(head.key()));
    return statements.get().ofWholeTable(head, rows, earlier);
  }

  /**
   * Tells whether the batch only adds to the end of a key's timeline, so that its past is no
   * matter.
   */
  private boolean onlyExtends(Head head, Stamp earliest) {
    List<Sweep> sweeps = revision.before();
    return head.endsBefore(earliest.time())
        && (sweeps.isEmpty() || sweeps.get(sweeps.size() - 1).stamp().compareTo(earliest) < 0)
        && !losesObservations(head);
  }

  private boolean losesObservations(Head head) {
    return revision.withdrawn().isPresent() && head.mayKnow(revision.withdrawn().get());
  }

  private static boolean repeatsCurrentRow(Head head, StagedRow row) {
    return head.current() != null
        && row.kind() == StagedRow.Kind.PUT
        && Arrays.equals(head.current().row(), row.cells());
  }
}
