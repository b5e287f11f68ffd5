package dev.sluice.builder.statistics;

import dev.sluice.builder.history.Change;
import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.statistics.StoredStatistics;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Adds up the summaries of a batch's steps, and keeps the ledger's statistics in line with it. */
public final class DeliveryStatistics {
  private final Plan plan;
  private final StoredStatistics ledger;
  private final Map<Integer, ColumnSummary> summaries = new TreeMap<>();

  /** Heads a stored summary. */
  private record Header(ColumnType type, int maxCategories) {}

  public DeliveryStatistics(Session session, Plan plan) {
    this.plan = plan;
    ledger = new StoredStatistics(session, plan.definition().dataset());
  }

  /** A replay measures every field, since only the writer knows which have statistics. */
  static List<Integer> measuredFields(Plan plan) {
    List<Definition.Field> fields = plan.definition().fields();
    Set<String> names =
        plan.action() instanceof Action.Load load
            ? Set.copyOf(load.arrival().statistics().columns())
            : Set.of();
    return IntStream.range(0, fields.size())
        .filter(
            id -> plan.action() instanceof Action.Replay || names.contains(fields.get(id).name()))
        .boxed()
        .toList();
  }

  public void add(Change measured) {
    summary((int) measured.from()).add(new ByteReader(measured.row()));
  }

  /** Stores the outcome, given whether the delivery has rejected rows that a replay may add. */
  public void commit(boolean replayable) {
    plan.action().withdrawn().ifPresent(old -> ledger.forget(old.id()));
    if (plan.action() instanceof Action.Load load && !summaries.isEmpty()) {
      int maxCategories = load.arrival().statistics().maxCategories();
      ledger.put(
          load.arrival().delivery().id(),
          summaries.keySet().stream()
              .map(field -> entry(field, maxCategories, replayable))
              .toList());
    } else if (plan.action() instanceof Action.Replay replay) {
      long delivery = replay.delivery().id();
      ledger.put(
          delivery,
          ledger.of(delivery).stream().flatMap(old -> extend(old, replayable).stream()).toList());
    }
  }

  /** A column whose values are now spelled otherwise loses its statistics. */
  private Optional<StoredStatistics.Entry> extend(StoredStatistics.Entry old, boolean replayable) {
    return old.summary()
        .map(stored -> Envelope.open(stored, Header.class))
        .filter(stored -> spelledAlike(stored.header().type(), type(old.field())))
        .map(
            stored -> {
              summary(old.field()).add(new ByteReader(stored.body()));
              return entry(old.field(), stored.header().maxCategories(), replayable);
            });
  }

  private static boolean spelledAlike(ColumnType former, ColumnType now) {
    boolean whole =
        former.kind() == ColumnType.Kind.INTEGER || former.kind() == ColumnType.Kind.BIGINT;
    return (former.kind() == now.kind() || (whole && Scale.of(now) == Scale.NUMBER))
        && former.scale() == now.scale();
  }

  private StoredStatistics.Entry entry(int field, int maxCategories, boolean replayable) {
    ColumnSummary summary = summary(field);
    Optional<byte[]> kept = Optional.empty();
    if (replayable) {
      ByteWriter body = new ByteWriter();
      summary.write(body);
      kept = Optional.of(Envelope.seal(new Header(type(field), maxCategories), body));
    }
    return new StoredStatistics.Entry(field, summary.figures(maxCategories), kept);
  }

  private ColumnSummary summary(int field) {
    long rows = plan.action().subject().orElseThrow().traits().rows();
    return summaries.computeIfAbsent(
        field,
        unused -> new ColumnSummary(type(field), rows, new Sample(ColumnSummary.SAMPLE_SIZE, -1)));
  }

  private ColumnType type(int field) {
    return plan.definition().fields().get(field).type();
  }
}
