package dev.sluice.builder.period;

import dev.sluice.builder.mart.Deltas;
import dev.sluice.builder.mart.Marts;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What follows from the batches of one transaction: snapshot tables and marts. It takes any number
 * of batches, of any datasets, and derives once, after the last.
 */
public final class Derivations {
  private final Session session;
  private final Deltas deltas;
  private final Map<String, Optional<Snapshot>> datasets = new LinkedHashMap<>();

  public Derivations(Session session) {
    this.session = session;
    deltas = new Deltas(session);
  }

  /** Returns where a batch records its changes. Its dataset is locked, and it has yet to write. */
  public Deltas watch(Definition definition) {
    datasets
        .computeIfAbsent(definition.dataset(), unwatched -> Snapshot.of(session, definition))
        .ifPresent(snapshot -> snapshot.watch(deltas));
    return deltas;
  }

  /**
   * Brings all up to date, once the batches' rows and deliveries are written.
   *
   * @param pace {@code STREAM} only if no batch is a delivery or a correction
   * @throws RefusedException if a snapshot table would have too many periods
   */
  public void finish(Marts.Pace pace) {
    if (!datasets.isEmpty()) {
      datasets
          .values()
          .forEach(found -> found.ifPresent(snapshot -> snapshot.follow(deltas, Instant.now())));
      new Marts(session).refresh(datasets.keySet(), deltas, pace);
    }
  }
}
