package dev.sluice.web.console;

import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.ingest.delivery.DryRun;
import dev.sluice.ingest.upload.Terms;
import dev.sluice.ingest.upload.UploadDesk;
import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Mode;
import dev.sluice.web.api.Body;
import dev.sluice.web.api.Parameters;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;

/**
 * What a dry run makes of a file.
 *
 * @param known what follows from a loaded delivery of the same period or name
 */
public record Verdict(
    List<String> columns, DryRun.Result result, Optional<String> refusal, Optional<String> known) {

  static void show(Scene scene) {
    Context request = scene.visit().request();
    Dataset dataset = scene.backend().takingInput(request);
    Terms terms =
        new Parameters(request, Parameters.OF_DELIVERY).terms(scene.backend().project().timeZone());
    DryRun.Result result =
        scene.backend().uploads().rehearse(dataset, terms, new Body(request, UploadDesk.MAX_BYTES));
    Offer offer = new Offer(terms.fileName(), terms.period(), terms.permits());
    scene
        .visit()
        .show(
            "verdict",
            new Verdict(
                dataset.columns().stream().map(Column::name).toList(),
                result,
                result
                    .refusal()
                    .filter(
                        cause ->
                            !(cause.equals(Request.Deliver.EMPTY)
                                && offer.may(Offer.Permit.DELETES))),
                known(scene, dataset, offer)));
  }

  private static Optional<String> known(Scene scene, Dataset dataset, Offer offer) {
    if (new Deliveries(scene.session())
        .of(dataset.name(), offer.identity()).stream()
            .noneMatch(entry -> entry.delivery().loaded())) {
      return Optional.empty();
    }
    String otherwise =
        offer.may(Offer.Permit.REPLACE)
            ? "takes its place"
            : offer.period().isEmpty() && dataset.mode() != Mode.APPEND
                ? "is the next delivery"
                : "is refused unless you choose to replace it";
    return Optional.of(
        "%s is loaded already. The same content is skipped; other content %s."
            .formatted(offer.name(), otherwise));
  }
}
