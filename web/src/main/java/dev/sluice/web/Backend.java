package dev.sluice.web;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.SessionPool;
import dev.sluice.catalog.Status;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.ingest.event.Inbox;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.upload.Upload;
import dev.sluice.ingest.upload.UploadDesk;
import dev.sluice.ingest.upload.Uploads;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import dev.sluice.web.console.Pulse;
import dev.sluice.web.console.Readings;
import io.javalin.http.ConflictResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.util.Optional;
import java.util.UUID;

/** What the API and the console work with. Any number of threads may use it. */
public final class Backend implements AutoCloseable {
  private final Project project;
  private final Database database;
  private final Cluster cluster;
  private final SessionPool sessions;
  private final UploadDesk uploads;
  private final Inbox inbox;
  private final Pulse pulse;
  private final Readings readings = new Readings();

  /** The project must have been declared. */
  public Backend(Project project, Database database, Cluster cluster) {
    this.project = project;
    this.database = database;
    this.cluster = cluster;
    sessions = new SessionPool(database);
    inbox = new Inbox(project, cluster, sessions);
    uploads = new UploadDesk(sessions, cluster, project);
    pulse = new Pulse(project, sessions, cluster);
  }

  public Project project() {
    return project;
  }

  public SessionPool sessions() {
    return sessions;
  }

  public UploadDesk uploads() {
    return uploads;
  }

  /** Returns the dataset that a request's path names. */
  public Dataset dataset(Context request) {
    try {
      Project whole =
          project.sources().isEmpty()
              ? project
              : sessions.call(session -> new Discoveries(session).addTo(project));
      return whole.dataset(request.pathParam("dataset"));
    } catch (ConfigurationException e) {
      throw new NotFoundResponse(e.getMessage());
    }
  }

  /** The same, for a request that brings rows. */
  public Dataset takingInput(Context request) {
    Dataset dataset = dataset(request);
    dataset
        .source()
        .ifPresent(
            source -> {
              throw new ConflictResponse(
                  "Cannot send rows to %s: they come from the source %s"
                      .formatted(dataset.name(), source));
            });
    return dataset;
  }

  /** Returns the upload that a request's path names. */
  public static Upload upload(Context request, Session session) {
    String id = request.pathParam("upload");
    return Optional.of(id)
        .filter(text -> text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"))
        .flatMap(
            text -> new Uploads(session).find(request.pathParam("dataset"), UUID.fromString(text)))
        .orElseThrow(
            () ->
                new NotFoundResponse(
                    "Cannot find the upload '" + id + "'. Results are kept for 7 days"));
  }

  public Inbox inbox() {
    return inbox;
  }

  public Readings readings() {
    return readings;
  }

  public Pulse pulse() {
    return pulse;
  }

  /** Returns a courier that the caller closes, given what to check while it waits. */
  public Courier courier(Session session, Runnable whileWaiting) {
    return new Courier(database, session, cluster, note -> {}, whileWaiting);
  }

  public Status status() {
    Status.Addresses addresses =
        new Status.Addresses(
            Optional.of(database.address()), Optional.of(cluster.bootstrapServers()));
    return sessions.call(session -> Status.read(project, addresses, session, Optional.of(cluster)));
  }

  @Override
  public void close() {
    pulse.close();
    inbox.close();
    uploads.close();
    sessions.close();
  }
}
