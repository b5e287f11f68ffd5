package dev.sluice.ingest.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.ingest.cdc.SourceDatabase.Snapshot;
import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.cdc.engine.Engine;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Mirrors a source for as long as its tables stay as they are. A table that needs a snapshot gets
 * it at the very point of the log at which that was taken, so that the tables always agree.
 */
final class Mirror implements AutoCloseable {
  private static final Duration BUSY_POLL = Duration.ofMillis(5);
  private static final Duration IDLE_POLL = Duration.ofMillis(50);

  /** A mark moves the log on while the tables are idle, and has them surveyed. */
  private static final Duration BETWEEN_MARKS = Duration.ofSeconds(5);

  /** What a mirror leaves to the next. */
  static final class Memory {
    /** The datasets that have turned out to need {@link PriorValues}. */
    final Set<String> moving = new HashSet<>();

    /** Until then, changes that the log does not hold are no reason to read a table anew. */
    private Instant restUntil = Instant.MIN;
  }

  private final SourceDatabase source;
  private final Outlet outlet;
  private final Map<List<String>, MirroredTable> tables = new LinkedHashMap<>();
  private final Memory memory;
  private final Consumer<String> say;
  private final Progress progress;
  private List<MirroredTable> due = List.of();
  private @Nullable Snapshot snapshot;
  private boolean marked;

  /** Resumes at the outlet's position, or else starts over with a snapshot of every table. */
  Mirror(
      SourceDatabase source,
      Outlet outlet,
      List<MirroredTable> mirrored,
      Memory memory,
      Consumer<String> say) {
    this.source = source;
    this.outlet = outlet;
    this.memory = memory;
    this.say = say;
    mirrored.forEach(each -> tables.put(List.of(each.table.schema(), each.table.name()), each));
    Set<String> datasets = mirrored.stream().map(each -> each.dataset.name()).collect(toSet());
    Optional<Position> stored = Position.parse(outlet.position());
    if (stored.isPresent() && source.resumeAt(stored.get().log())) {
      progress = new Progress(outlet, stored.get(), datasets);
      return;
    }
    if (stored.isPresent()) {
      say.accept(
          "its log is lost or has moved on without Sluice. A new snapshot mends the tables; the versions in between are lost");
    }
    try (Snapshot first = source.startOver()) {
      long time = stored.map(Position::time).orElse(Micros.ALWAYS);
      progress =
          new Progress(
              outlet, new Position(first.position(), time, first.position(), Map.of()), datasets);
      copy(mirrored, first);
    }
  }

  /** Reads the log until told to stop, or until the tables have changed. */
  void follow(BooleanSupplier stop) {
    if (stop.getAsBoolean()) {
      return;
    }
    Map<Boolean, List<MirroredTable>> intact =
        tables.values().stream()
            .collect(
                Collectors.partitioningBy(
                    each ->
                        progress
                            .fingerprint(each.dataset.name())
                            .filter(each.fingerprint::continues)
                            .isPresent()));
    requireNonNull(intact.get(true))
        .forEach(each -> progress.fingerprint(each.dataset.name(), each.fingerprint.toString()));
    due = requireNonNull(intact.get(false));
    snapshot = due.isEmpty() ? null : source.snapshot();
    try (Engine engine = source.follow()) {
      read(engine, stop);
    }
    outlet.hasRoom();
    Position.parse(outlet.position()).ifPresent(committed -> source.resumeAt(committed.log()));
  }

  @Override
  public void close() {
    if (snapshot != null) {
      snapshot.close();
      snapshot = null;
    }
  }

  private void read(Engine engine, BooleanSupplier stop) {
    Instant nextMark = Instant.MIN;
    while (!stop.getAsBoolean()) {
      if (Instant.now().isAfter(nextMark)) {
        source.mark();
        nextMark = Instant.now().plus(BETWEEN_MARKS);
      }
      List<Change> changes = engine.poll(progress.isBusy() ? BUSY_POLL : IDLE_POLL);
      int boundary = changes.size();
      while (boundary > 0 && !(changes.get(boundary - 1) instanceof Change.Commit)) {
        boundary--;
      }
      if (!apply(changes.subList(0, boundary))) {
        return;
      }
      progress.offer();
      progress.committed().ifPresent(engine::confirm);
      if (!apply(changes.subList(boundary, changes.size()))) {
        return;
      }
    }
  }

  /** Returns false if another mirror has to take over, from what has been committed. */
  private boolean apply(List<Change> changes) {
    for (Change change : changes) {
      if (change instanceof Change.Row row && !write(row)) {
        return false;
      } else if (change instanceof Change.Begin begin) {
        begin(begin);
      } else if (change instanceof Change.Commit commit && !commit(commit)) {
        return false;
      } else if (change instanceof Change.Truncate truncate) {
        loaded(truncate.schema(), truncate.table())
            .ifPresent(each -> each.truncate(progress.date(truncate.time())));
      } else if (change instanceof Change.Mark) {
        marked = true;
      }
    }
    return true;
  }

  private void begin(Change.Begin transaction) {
    if (snapshot != null && !snapshot.holds(transaction)) {
      copy(due, snapshot);
      close();
    }
    progress.begin();
  }

  private boolean write(Change.Row row) {
    MirroredTable mirrored = loaded(row.shape().schema(), row.shape().table()).orElse(null);
    if (mirrored == null) {
      return true;
    }
    if (mirrored.adopt(row.shape())) {
      List<Discovery.Field> fields = source.fields(mirrored.table);
      if (!fields.equals(mirrored.table.fields())) {
        return false;
      }
      // The column is gone since, or so new that the catalog does not show it yet.
      if (!fields.stream().map(Discovery.Field::name).toList().containsAll(row.shape().columns())) {
        progress.fingerprint(mirrored.dataset.name(), Fingerprint.SPOILED);
      }
    }
    switch (mirrored.write(row, progress.date(row.time()), progress.log())) {
      case WRITTEN -> {}
      case INCOMPLETE -> progress.fingerprint(mirrored.dataset.name(), Fingerprint.SPOILED);
      case NEEDS_PRIOR_VALUES -> {
        memory.moving.add(mirrored.dataset.name());
        return false;
      }
    }
    return true;
  }

  private boolean commit(Change.Commit commit) {
    progress.commit(commit, source.position(commit));
    if (!memory.moving.isEmpty() && priorValues().anyMatch(PriorValues::isCrowded)) {
      settle();
    }
    if (marked && snapshot == null) {
      if (progress.anySpoiled()
          || !comparable(source.tables().stream())
              .equals(comparable(tables.values().stream().map(each -> each.table)))) {
        settle();
        return false;
      }
      progress.check();
    }
    marked = false;
    return true;
  }

  private List<SourceTable> comparable(Stream<SourceTable> described) {
    return described
        .map(table -> Instant.now().isBefore(memory.restUntil) ? table.ignoringUnlogged() : table)
        .toList();
  }

  /** Returns a table unless it awaits its first snapshot, which holds its changes up to there. */
  private Optional<MirroredTable> loaded(String schema, String table) {
    return Optional.ofNullable(tables.get(List.of(schema, table)))
        .filter(each -> progress.fingerprint(each.dataset.name()).isPresent());
  }

  private void copy(List<MirroredTable> copied, Snapshot from) {
    say.accept(
        "taking a snapshot of "
            + copied.stream().map(each -> each.table.origin()).collect(joining(", ")));
    Instant start = Instant.now();
    long time = progress.date(from.time());
    for (MirroredTable each : copied) {
      each.table.remarks().forEach(remark -> say.accept(each.table.origin() + ": " + remark));
      each.copy(from, time);
      progress.fingerprint(each.dataset.name(), each.fingerprint.toString());
    }
    settle();
    if (copied.stream().allMatch(each -> each.table.unlogged() > 0)) {
      memory.restUntil =
          Instant.now().plus(Duration.between(start, Instant.now()).multipliedBy(10));
    }
  }

  private void settle() {
    progress.settle();
    priorValues().forEach(PriorValues::forget);
  }

  private Stream<PriorValues> priorValues() {
    return tables.values().stream().flatMap(each -> each.priorValues.stream());
  }
}
