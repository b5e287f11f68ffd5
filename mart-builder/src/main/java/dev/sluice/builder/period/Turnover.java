package dev.sluice.builder.period;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.mart.Marts;
import dev.sluice.builder.table.SchemaChange;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.project.Definition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What the passing of time does to snapshot tables and partitioned tables: periods open and expire.
 * Each change commits with its marts.
 */
public final class Turnover {
  private final Session session;
  private final Datasets datasets;

  public Turnover(Session session) {
    this.session = session;
    this.datasets = new Datasets(session);
  }

  /** Opens the periods that have begun, removes those that have expired, and says what is gone. */
  public List<String> advance(Instant now) {
    List<String> changes = new ArrayList<>();
    for (Datasets.Entry dataset : datasets.all()) {
      advanceSnapshot(dataset.definition(), now);
      expireFacts(dataset.definition(), now, changes::add);
    }
    return changes;
  }

  /** Changes a dataset's tables under its lock, and commits that with its marts. */
  void commit(String dataset, BiConsumer<Definition, Deltas> work) {
    new SchemaChange(session, SchemaChange.PATIENCE)
        .run(
            "update the periods of " + dataset,
            () -> datasets.lock(dataset),
            () -> {
              session.execute("SET LOCAL lock_timeout TO DEFAULT"); // No reader waits behind this.
              Deltas deltas = new Deltas(session);
              datasets.find(dataset).ifPresent(entry -> work.accept(entry.definition(), deltas));
              new Marts(session).refresh(Set.of(dataset), deltas, Marts.Pace.DELIVERY);
              return true;
            });
  }

  private void advanceSnapshot(Definition definition, Instant now) {
    if (Snapshot.of(session, definition).filter(snapshot -> snapshot.isBehind(now)).isPresent()) {
      commit(
          definition.dataset(),
          (current, deltas) ->
              Snapshot.of(session, current).ifPresent(snapshot -> snapshot.follow(deltas, now)));
    }
    Snapshot.of(session, definition).ifPresent(Snapshot::dropExpiredPartitions);
  }

  private void expireFacts(Definition definition, Instant now, Consumer<String> say) {
    String name = definition.dataset();
    if (Facts.of(session, definition, now).filter(Facts::hasExpiredRows).isPresent()) {
      AtomicLong rows = new AtomicLong();
      commit(
          name,
          (current, deltas) ->
              Facts.of(session, current, now).ifPresent(facts -> rows.set(facts.expire(deltas))));
      if (rows.get() > 0) {
        say.accept(name + ": rows removed as older than 'keep': " + rows.get());
      }
    }
    Facts.of(session, definition, now).ifPresent(Facts::dropExpiredPartitions);
  }
}
