package dev.sluice.web.console;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.schemas.project.Project;
import dev.sluice.web.Backend;
import dev.sluice.web.table.DatasetRows;
import dev.sluice.web.table.Relation;
import io.javalin.http.NotFoundResponse;
import java.util.Optional;

/** What a page is read from. */
record Scene(Visit visit, Backend backend, Session session, Patience patience) {
  /** Returns the project with the datasets that its sources have found. */
  Project project() {
    return new Discoveries(session).addTo(backend.project());
  }

  /** Returns the dataset that the path names. */
  DatasetHead dataset() {
    String name = visit.request().pathParam("dataset");
    Datasets.Entry entry =
        new Datasets(session)
            .find(name)
            .orElseThrow(() -> new NotFoundResponse("Cannot find the dataset '" + name + "'"));
    return new DatasetHead(
        entry,
        project().datasets().stream().filter(dataset -> dataset.name().equals(name)).findFirst(),
        table(name));
  }

  DatasetRows rows(DatasetHead dataset) {
    return new DatasetRows(session, dataset.entry().definition(), dataset.table());
  }

  Relation table(String name) {
    return Relation.find(session, name)
        .orElseThrow(() -> new NotFoundResponse("Cannot find the table '" + name + "'"));
  }

  /** Returns the delivery that the path names. */
  DeliveryLog.Line delivery() {
    String id = visit.request().pathParam("delivery");
    return Optional.of(id)
        .filter(text -> text.matches("\\d{1,18}"))
        .flatMap(
            text ->
                new DeliveryLog(session, visit.request().pathParam("dataset"))
                    .find(Long.parseLong(text)))
        .orElseThrow(
            () ->
                new NotFoundResponse(
                    "Cannot find the delivery number "
                        + id
                        + ". A refused one is forgotten when it is sent again"));
  }
}
