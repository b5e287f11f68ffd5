package dev.sluice.ingest.delivery;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.ingest.event.EventReplay;
import dev.sluice.ingest.format.Formats;
import dev.sluice.ingest.format.RowSource;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.DeliveryEntry;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.row.RowSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes deliveries back, and runs their rejected rows again. */
public final class Corrections {
  private final Project project;
  private final Session session;
  private final Courier courier;

  public Corrections(Project project, Session session, Courier courier) {
    this.project = project;
    this.session = session;
    this.courier = courier;
  }

  /** Undoes the latest delivery of that name or period, be it loaded or parked. */
  public Outcome undo(Dataset dataset, String name) {
    Receipt obstacle = catchUp(dataset);
    if (obstacle != null && !giveUpParked(dataset, name)) {
      return new Outcome(dataset.name(), name, obstacle);
    }
    if (obstacle != null) {
      return new Outcome(dataset.name(), name, courier.send(dataset.name(), Courier.SYNC));
    }
    Delivery delivery = find(dataset, name).delivery();
    return new Outcome(
        dataset.name(),
        delivery.name(),
        delivery.loaded()
            ? courier.send(dataset.name(), Courier.bare(new Request.Undo(delivery.id())))
            : notLoaded(delivery));
  }

  /** Replays the rejected rows of one delivery or, without a name, of all that have some. */
  public List<Outcome> replay(Dataset dataset, Optional<String> name) {
    Receipt obstacle = catchUp(dataset);
    if (obstacle != null) {
      return List.of(new Outcome(dataset.name(), name.orElse(""), obstacle));
    }
    List<Deliveries.Entry> entries =
        name.map(given -> List.of(find(dataset, given)))
            .orElseGet(
                () ->
                    new Deliveries(session)
                        .of(dataset.name()).stream()
                            .filter(
                                entry ->
                                    (entry.delivery().loaded() || entry.delivery().streaming())
                                        && entry.counts().rejected() > 0)
                            .toList());
    return entries.stream()
        .map(entry -> new Outcome(dataset.name(), entry.delivery().name(), replay(dataset, entry)))
        .toList();
  }

  private Receipt replay(Dataset dataset, Deliveries.Entry entry) {
    Delivery delivery = entry.delivery();
    if (delivery.streaming()) {
      return EventReplay.run(courier, dataset, project.timeZone());
    }
    if (!delivery.loaded()) {
      return notLoaded(delivery);
    }
    List<Reject> rejects = new Rejects(session).replayable(dataset.name(), delivery.id());
    if (rejects.isEmpty()) {
      return Receipt.skipped("it has no rejected rows that a setting could mend");
    }
    Source source = entry.source().orElseThrow();
    ReadSettings read =
        Candidate.covering(project, dataset, source.location())
            .map(DeliveryEntry::read)
            .orElse(dataset.read());
    RowSettings settings = RowSettings.of(dataset, read, project.timeZone());
    return courier.send(
        dataset.name(),
        sink -> {
          try (RowSource rows = Formats.reopen(source.layout(), rejects, dataset, read);
              BatchSink.Batch batch =
                  sink.begin(
                      new Request.Replay(
                          delivery.id(), delivery.traits().replays(), rows.layout(), settings))) {
            FileContents.pump(rows, batch::chunk);
            batch.end(new Trailer("", List.of(), rows.filtered(), false));
            return batch.id();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /**
   * The stream state has taken the parked delivery in and Postgres has not, so Postgres's view is
   * restored.
   */
  private boolean giveUpParked(Dataset dataset, String name) {
    Datasets datasets = new Datasets(session);
    return session.atomically(
        () -> {
          Optional<Delivery> parked =
              datasets
                  .lock(dataset.name())
                  .flatMap(Datasets.Entry::parked)
                  .flatMap(Datasets.Parked::delivery)
                  .filter(Delivery::loaded)
                  .filter(Delivery.named(name, project.timeZone()));
          parked.ifPresent(
              delivery -> {
                Deliveries.Entry entry =
                    new Deliveries.Entry(
                        delivery.with(Delivery.Status.UNDONE),
                        Optional.empty(),
                        Counts.NONE,
                        Optional.of("Given up while Postgres refused it"));
                new Deliveries(session).add(dataset.name(), entry, Micros.of(Instant.now()));
                datasets.advance(dataset.name(), delivery.id());
                datasets.startGeneration(dataset.name());
              });
          return parked.isPresent();
        });
  }

  private @Nullable Receipt catchUp(Dataset dataset) {
    return courier.catchUp(List.of(dataset.name())).get(dataset.name());
  }

  private Deliveries.Entry find(Dataset dataset, String name) {

    return new Deliveries(session).named(dataset.name(), name, project.timeZone());
  }

  private static Receipt notLoaded(Delivery delivery) {
    if (delivery.streaming()) {
      return Receipt.refused("a stream cannot be taken back. Send events that correct it");
    }
    return Receipt.skipped("it is not loaded: it was " + delivery.status().label());
  }
}
