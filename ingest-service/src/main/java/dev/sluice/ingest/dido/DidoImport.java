package dev.sluice.ingest.dido;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.statistics.Statistics;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.schemas.batch.Admission;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What an import does before and after the load, which is that of any other project. */
public final class DidoImport {
  private final DidoProject source;
  private final Session session;
  private final Consumer<String> notes;
  private final Map<String, List<DidoDelivery>> pending = new HashMap<>();
  private final List<Outcome> skipped = new ArrayList<>();
  private final Translation translation;
  private final Project project;

  /** Translates what is pending, and checks that it can be imported. Nothing is changed. */
  public DidoImport(DidoProject source, Session session, Consumer<String> notes) {
    this.source = source;
    this.session = session;
    this.notes = notes;
    source.supplies().forEach(this::sort);
    translation = Translation.of(source, this::pending, this::knownKey);
    translation.notes().forEach(notes);
    project = translation.project();
    source
        .supplies()
        .forEach(supply -> new OdlObjects(session, source, supply, notes).requireFree());
  }

  public Project project() {
    return project;
  }

  /** Returns the deliveries that are loaded already. As in DiDo, their files are not opened. */
  public List<Outcome> skipped() {
    return skipped;
  }

  /**
   * Makes DiDo's objects on the datasets' tables, and records what its views show of each delivery.
   */
  public void prepare() {
    for (Supply supply : source.supplies()) {
      new OdlObjects(session, source, supply, notes).define();
      new Reports(session, source, supply).writeDocumentation();
      pending(supply).forEach(delivery -> record(supply, delivery));
    }
    translation.write(source.config().translationFile());
  }

  /**
   * Writes the reports of a delivery that was read, and returns that of its errors if it has any.
   */
  public Optional<Path> report(Outcome outcome) {
    Supply supply =
        source.supplies().stream()
            .filter(one -> one.dataset().equals(outcome.dataset()))
            .findAny()
            .orElseThrow();
    return outcome
        .receipt()
        .delivery()
        .flatMap(id -> new Deliveries(session).find(supply.dataset(), id))
        .flatMap(
            entry -> {
              boolean measured =
                  entry.delivery().loaded()
                      && !project.dataset(supply.dataset()).statistics().columns().isEmpty();
              return new Reports(session, source, supply)
                  .writeErrors(
                      entry,
                      measured
                          ? new Statistics(session, project)
                              .of(supply.dataset(), Optional.of(entry.delivery().name()))
                          : List.of());
            });
  }

  private void sort(Supply supply) {
    Set<String> loaded = new HashSet<>();
    new Deliveries(session)
        .of(supply.dataset()).stream()
            .map(Deliveries.Entry::delivery)
            .filter(Delivery::loaded)
            .forEach(delivery -> loaded.add(delivery.identity()));
    List<DidoDelivery> due = new ArrayList<>();
    for (DidoDelivery delivery : supply.deliveries()) {
      Offer offer = new Offer(delivery.key(), Optional.of(delivery.period()), List.of());
      if (source.again() || delivery.listedByService() || !loaded.contains(offer.identity())) {
        due.add(delivery);
      } else {
        skipped.add(new Outcome(supply.dataset(), offer.name(), Receipt.skipped(Admission.KNOWN)));
      }
    }
    pending.put(supply.dataset(), due);
  }

  private List<DidoDelivery> pending(Supply supply) {
    return pending.getOrDefault(supply.dataset(), List.of());
  }

  private Optional<String> knownKey(String dataset) {
    return new Datasets(session)
        .find(dataset)
        .flatMap(entry -> entry.definition().keyFields().stream().findFirst())
        .map(Definition.Field::name);
  }

  private void record(Supply supply, DidoDelivery delivery) {
    session.update(
        """
        INSERT INTO %s VALUES (?, ?, ?::date, session_user, ?, ?, ?, ?) ON CONFLICT (dataset, delivery) DO UPDATE
        SET (received_on, created_by, config_file, has_header, checked, mutates) =
            (excluded.received_on, excluded.created_by, excluded.config_file, excluded.has_header, excluded.checked, excluded.mutates)"""
            .formatted(session.names().meta("dido_deliveries")),
        supply.dataset(),
        delivery.period().name(),
        delivery.receivedOn().orElse(null),
        source.config().text(),
        delivery.hasHeader(supply.handling()),
        delivery.checked(),
        delivery.mutation().isPresent());
  }
}
