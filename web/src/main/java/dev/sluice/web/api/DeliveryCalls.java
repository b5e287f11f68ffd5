package dev.sluice.web.api;

import dev.sluice.ingest.upload.Upload;
import dev.sluice.ingest.upload.UploadDesk;
import dev.sluice.ingest.upload.Uploads;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.web.Backend;
import dev.sluice.web.Gate;
import io.javalin.http.Context;
import io.javalin.http.UnprocessableContentResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Takes files, and says what became of them. */
record DeliveryCalls(Gate gate) {
  /** The body of an answer. */
  private record Report(
      UUID id,
      String dataset,
      String delivery,
      String status,
      List<String> notes,
      Optional<Counts> counts,
      List<Upload.BadRow> badRows) {
    static Report of(Upload upload) {
      Optional<Receipt> receipt = upload.result().map(Upload.Result::receipt);
      return new Report(
          upload.id(),
          upload.dataset(),
          upload.content().offer().name(),
          upload.status(),
          receipt.map(Receipt::notes).orElse(List.of()),
          receipt.filter(known -> known.delivery().isPresent()).map(Receipt::counts),
          upload.result().map(Upload.Result::badRows).orElse(List.of()));
    }
  }

  void post(Context request, Backend backend) throws IOException {
    Dataset dataset = backend.takingInput(request);
    Parameters parameters = new Parameters(request, Parameters.OF_DELIVERY);
    boolean wait = parameters.flag("wait");
    Upload upload;
    try {
      upload =
          backend
              .uploads()
              .accept(
                  dataset,
                  parameters.terms(backend.project().timeZone()),
                  parameters.idempotencyKey(),
                  new Body(request, UploadDesk.MAX_BYTES));
    } catch (RefusedException e) {
      throw new UnprocessableContentResponse(e.getMessage());
    }
    upload = wait ? await(upload, backend) : upload;
    request.header("Location", "/v1/datasets/%s/uploads/%s".formatted(dataset.name(), upload.id()));
    int status =
        upload
            .ending()
            .filter(ending -> wait)
            .map(ending -> ending.receipt().outcome() == Receipt.Outcome.REFUSED ? 422 : 200)
            .orElse(202);
    Api.answer(request, status, Report.of(upload));
  }

  void get(Context request, Backend backend) {
    boolean wait = new Parameters(request, List.of("wait")).flag("wait");
    Upload upload = backend.sessions().call(session -> Backend.upload(request, session));
    Api.answer(request, 200, Report.of(wait ? await(upload, backend) : upload));
  }

  private Upload await(Upload upload, Backend backend) {
    return gate.await(
            () ->
                backend
                    .sessions()
                    .call(session -> new Uploads(session).find(upload.dataset(), upload.id()))
                    .filter(now -> now.result().isPresent()))
        .orElse(upload);
  }
}
