package dev.sluice.web.console;

import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.catalog.statistics.Profile;
import dev.sluice.catalog.statistics.Statistics;
import dev.sluice.catalog.statistics.StoredStatistics;
import dev.sluice.ingest.upload.Upload;
import dev.sluice.ingest.upload.Uploads;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.row.Reject;
import dev.sluice.web.Backend;
import dev.sluice.web.table.DatasetRows;
import dev.sluice.web.table.Grid;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A dataset's deliveries, and what each of them did. */
public final class DeliveryPages {
  private static final int BAD_ROWS_SHOWN = 20;

  private DeliveryPages() {}

  /** The list, below the files that are being read or wait for it. */
  public record Listing(DatasetHead dataset, List<Loading> loading, List<DeliveryLog.Line> lines) {}

  /** A file on its way. */
  public record Loading(String name, String state, long readBytes, long sizeBytes) {
    static Loading of(Upload upload) {
      return new Loading(
          upload.content().offer().name(),
          upload.result().isEmpty() && upload.afterBatch().isPresent()
              ? "loading"
              : upload.status(),
          upload.readBytes(),
          upload.sizeBytes());
    }
  }

  /**
   * One delivery.
   *
   * @param origin where it came from; a file of the project, by its path in the folder
   * @param at the instant of a stream whose changes are shown. A source's transaction has one
   * @param siblings the other datasets of that source
   * @param changes empty until they are found
   * @param profiles its statistics, and those of the delivery before
   */
  public record Detail(
      DatasetHead dataset,
      DeliveryLog.Line line,
      List<Reject> badRows,
      String origin,
      Optional<String> at,
      List<String> siblings,
      boolean deleted,
      Optional<Grid> changes,
      List<Profile> profiles) {}

  /** An upload, whether it waits or is done. */
  public record Progress(DatasetHead dataset, Upload upload, Loading loading) {}

  static void list(Scene scene) {
    DatasetHead dataset = scene.dataset();
    List<Loading> loading =
        Stream.concat(
                scene.backend().readings().of(dataset.name()),
                new Uploads(scene.session())
                    .queued().stream()
                        .filter(upload -> upload.dataset().equals(dataset.name()))
                        .map(Loading::of))
            .toList();
    scene
        .visit()
        .show(
            "deliveries",
            new Listing(
                dataset,
                loading,
                new DeliveryLog(scene.session(), dataset.name()).page(scene.visit().page())));
  }

  static void detail(Scene scene) {
    DatasetHead dataset = scene.dataset();
    DeliveryLog.Line line = scene.delivery();
    Delivery delivery = line.delivery();
    boolean deleted =
        scene.visit().parameter("show").equals(Optional.of("deleted"))
            && dataset.entry().definition().mode() != Mode.APPEND;
    Optional<String> at = scene.visit().parameter("at").filter(time -> line.isStream());
    boolean ownTimes =
        dataset.settings().flatMap(Dataset::time).isPresent()
            || dataset.entry().definition().mode() == Mode.APPEND;
    Optional<String> time = line.isStream() || ownTimes ? at : Optional.of(line.validFrom());
    DatasetRows rows = scene.rows(dataset);
    int page = scene.visit().page();
    scene
        .visit()
        .show(
            "delivery",
            new Detail(
                dataset,
                line,
                new Rejects(scene.session()).first(dataset.name(), delivery.id(), BAD_ROWS_SHOWN),
                line.origin()
                    .replaceFirst(
                        "^" + Pattern.quote(scene.backend().project().directory() + "/"), ""),
                at,
                at.isPresent() ? siblings(scene, dataset) : List.of(),
                deleted,
                (line.isStream() ? at.isPresent() : delivery.loaded())
                    ? scene
                        .patience()
                        .read(
                            () ->
                                deleted
                                    ? rows.deletedBy(delivery, time, page)
                                    : rows.openedBy(delivery, time, page))
                    : Optional.empty(),
                profiles(scene, dataset, line)));
  }

  /** Leads from a version to its delivery, or to its instant in a stream. */
  static void behind(Scene scene) {
    DatasetHead dataset = scene.dataset();
    Visit visit = scene.visit();
    String time = visit.parameter("time").orElse("");
    visit
        .request()
        .redirect(
            dataset.path()
                + new DeliveryLog(scene.session(), dataset.name())
                    .behind(visit.parameter("name").orElse(""), time)
                    .map(
                        line ->
                            "/deliveries/"
                                + line.delivery().id()
                                + (line.isStream() ? Visit.link("", "at", time) : ""))
                    .orElse(""),
            HttpStatus.SEE_OTHER);
  }

  static void progress(Scene scene) {
    DatasetHead dataset = scene.dataset();
    Upload upload = Backend.upload(scene.visit().request(), scene.session());
    Optional<Long> delivery =
        upload
            .ending()
            .flatMap(result -> result.receipt().delivery())
            .filter(id -> new Deliveries(scene.session()).find(dataset.name(), id).isPresent());
    if (delivery.isPresent()) {
      scene
          .visit()
          .request()
          .redirect(dataset.path() + "/deliveries/" + delivery.get(), HttpStatus.SEE_OTHER);
    } else {
      scene.visit().show("progress", new Progress(dataset, upload, Loading.of(upload)));
    }
  }

  private static List<Profile> profiles(Scene scene, DatasetHead dataset, DeliveryLog.Line line) {
    return new StoredStatistics(scene.session(), dataset.name()).of(line.delivery().id()).isEmpty()
        ? List.of()
        : new Statistics(scene.session(), scene.backend().project())
            .of(dataset.name(), Optional.of(line.reference()));
  }

  private static List<String> siblings(Scene scene, DatasetHead dataset) {
    Set<String> streamed = new Deliveries(scene.session()).streams().keySet();
    return scene.project().datasets().stream()
        .filter(other -> other.source().isPresent() && other.source().equals(dataset.source()))
        .map(Dataset::name)
        .filter(name -> streamed.contains(name) && !name.equals(dataset.name()))
        .toList();
  }
}
