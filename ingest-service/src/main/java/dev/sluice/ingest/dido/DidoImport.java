package dev.sluice.ingest.dido;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.statistics.Statistics;
import dev.sluice.ingest.delivery.Loader;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.schemas.batch.Admission;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Period;
import dev.sluice.schemas.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What an import does before and after the load, which is that of any other project. */
public final class DidoImport {
  private final DidoProject source;
  private final Session session;
  private final Consumer<String> notes;
  private final Translation translation;
  private final Project project;

  /** Translates the project, and checks that it can be imported. Nothing is changed. */
  public DidoImport(DidoProject source, Session session, Consumer<String> notes) {
    this.source = source;
    this.session = session;
    this.notes = notes;

    translation = Translation.of(source, this::knownKey);
    translation.notes().forEach(notes);
    project = translation.project();
    source
        .supplies()
        .forEach(supply -> new OdlObjects(session, source, supply, notes).requireFree());
  }

  public Project project() {
    return project;
  }

  /**
   * Makes DiDo's objects on the datasets' tables, and records what its views show of each delivery.
   */
  public void prepare() {
    for (Supply supply : source.supplies()) {
      new OdlObjects(session, source, supply, notes).define();
      new Reports(session, source, supply).writeDocumentation();
      supply.deliveries().stream()
          .filter(delivery -> isDue(supply.dataset(), delivery.period()))
          .forEach(delivery -> record(supply, delivery));
    }
    translation.write(source.config().translationFile());
  }

  /** Loads what is due, and returns the error reports that have findings. */
  public List<Path> load(Loader loader, Consumer<Outcome> outcomes) {
    List<Path> reports = new ArrayList<>();
    loader.loadPending(
        (dataset, entry) -> {
          Optional<Period> loaded = entry.period().filter(period -> !isDue(dataset.name(), period));
          loaded.ifPresent(
              period ->
                  outcomes.accept(
                      new Outcome(
                          dataset.name(), period.name(), Receipt.skipped(Admission.KNOWN))));
          return loaded.isEmpty();
        },
        source.again() ? List.of(Offer.Permit.AGAIN, Offer.Permit.RETURN) : List.of(),
        outcome -> {
          outcomes.accept(outcome);
          if (outcome.failed()) {
            SettingNames.legend(String.join(" ", outcome.receipt().notes())).ifPresent(notes);
          }
          report(outcome).ifPresent(reports::add);
        });
    return reports;
  }

  private Optional<Path> report(Outcome outcome) {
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

  /** As in DiDo, the file of a period that is loaded is not even opened. */
  private boolean isDue(String dataset, Period period) {
    String identity = new Offer(period.name(), Optional.of(period), List.of()).identity();
    return source.again()
        || new Deliveries(session)
            .of(dataset, identity).stream().noneMatch(entry -> entry.delivery().loaded());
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
