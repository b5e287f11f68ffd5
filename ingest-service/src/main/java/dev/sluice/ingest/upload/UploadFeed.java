package dev.sluice.ingest.upload;

import static java.util.stream.Collectors.toSet;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Pause;
import dev.sluice.ingest.stream.Feed;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Project;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Loads the uploads one by one, in order of arrival. A parked dataset holds up no other. */
public final class UploadFeed implements Feed {
  private static final long IDLE_MILLIS = 50;
  private static final Duration PAUSE_WHILE_PARKED = Duration.ofSeconds(5);
  private static final Duration BETWEEN_PURGES = Duration.ofMinutes(10);

  private static final Duration PAUSE_WHILE_OUTDATED = Duration.ofMinutes(1);

  private final Supplier<Project> reread;
  private Project project;
  private final UploadTopic topic;
  private final Map<String, Instant> parkedUntil = new HashMap<>();

  /** {@code reread} is asked for the project as it is now when a dataset's columns have changed. */
  public UploadFeed(Project project, Supplier<Project> reread, Cluster cluster) {
    this.reread = reread;
    this.project = project;
    this.topic = new UploadTopic(cluster, project.name());
  }

  @Override
  public String name() {
    return "HTTP uploads";
  }

  @Override
  public BooleanSupplier present(Session session) {
    Set<UUID> queued = queued(session).stream().map(Upload::id).collect(toSet());
    return () ->
        queued(session).stream()
            .filter(upload -> queued.contains(upload.id()))
            .allMatch(
                upload ->
                    upload.result().isPresent()
                        && new Datasets(session)
                            .find(upload.dataset())
                            .flatMap(Datasets.Entry::parked)
                            .isPresent());
  }

  @Override
  public void read(Courier courier, BooleanSupplier stop) {
    Uploads uploads = new Uploads(courier.session());
    Instant nextPurge = Instant.MIN;
    while (!stop.getAsBoolean()) {
      Optional<Upload> next =
          queued(courier.session()).stream()
              .filter(
                  upload ->
                      parkedUntil
                          .getOrDefault(upload.dataset(), Instant.MIN)
                          .isBefore(Instant.now()))
              .findFirst();
      next.ifPresentOrElse(
          upload -> relay(upload, courier, uploads), () -> Pause.millis(IDLE_MILLIS));
      if (next.isPresent() || Instant.now().isAfter(nextPurge)) {
        topic.purge(uploads);
        nextPurge = Instant.now().plus(BETWEEN_PURGES);
      }
    }
  }

  private void relay(Upload upload, Courier courier, Uploads uploads) {
    Upload.Result result;
    try {
      if (new Datasets(courier.session())
          .find(upload.dataset())
          .filter(entry -> !entry.definition().lists(project.dataset(entry.name()).columns()))
          .isPresent()) {
        project = reread.get();
      }
      result = new Relay(project, courier, topic, upload).run();
    } catch (ConfigurationException e) {
      // Another process may have the right file. If this one goes on, the other datasets come
      // first.
      parkedUntil.put(upload.dataset(), Instant.now().plus(PAUSE_WHILE_OUTDATED));
      throw e;
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new UnreachableException(
          "Stopped loading " + upload.location()); // It only looks unreadable.
    }
    if (result.receipt().outcome() == Receipt.Outcome.PARKED) {
      parkedUntil.put(upload.dataset(), Instant.now().plus(PAUSE_WHILE_PARKED));
      uploads.queued().stream()
          .filter(other -> other.dataset().equals(upload.dataset()))
          .forEach(other -> uploads.record(other.id(), result));
    } else {
      uploads.record(upload.id(), result);
    }
  }

  /**
   * Those of a dataset that only a newer sluice.yaml has are left for a process that has read it.
   */
  private List<Upload> queued(Session session) {
    return new Uploads(session)
        .queued().stream()
            .filter(
                upload ->
                    project.datasets().stream()
                        .anyMatch(dataset -> dataset.name().equals(upload.dataset())))
            .toList();
  }
}
