package dev.sluice.web.console;

import dev.sluice.schemas.project.Mode;
import dev.sluice.web.table.Filter;
import dev.sluice.web.table.Grid;
import dev.sluice.web.table.Relation;
import io.javalin.http.BadRequestResponse;
import java.util.List;
import java.util.Optional;

/** A dataset's rows, now or at any time, and the timeline of a key. */
public final class RowPages {
  private RowPages() {}

  public record Rows(DatasetHead dataset, Optional<Relation.Size> size, Optional<Grid> grid) {}

  public record Timeline(DatasetHead dataset, List<String> key, Optional<Grid> versions) {}

  static void rows(Scene scene) {
    DatasetHead dataset = scene.dataset();
    Visit visit = scene.visit();
    Optional<String> asOf =
        visit.parameter("as_of").map(time -> time.contains(":") ? time : time + " 23:59:59.999999");
    Optional<Filter> filter = visit.filter(dataset.table());
    visit.show(
        "rows",
        new Rows(
            dataset,
            scene.patience().read(() -> dataset.table().size(scene.session())),
            scene.patience().read(() -> scene.rows(dataset).rows(asOf, filter, visit.page()))));
  }

  static void timeline(Scene scene) {
    DatasetHead dataset = scene.dataset();
    List<String> key = scene.visit().request().queryParams("k");
    if (key.isEmpty()
        || key.size() != dataset.key().size()
        || dataset.entry().definition().mode() == Mode.APPEND) {
      throw new BadRequestResponse(
          "Cannot show a timeline: it takes a dataset with a key, and one value for each of its columns");
    }
    scene
        .visit()
        .show(
            "key",
            new Timeline(
                dataset,
                key,
                scene
                    .patience()
                    .read(() -> scene.rows(dataset).versions(key, scene.visit().page()))));
  }
}
