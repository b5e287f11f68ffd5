package dev.sluice.web.api;

import dev.sluice.catalog.Session;
import dev.sluice.ingest.event.Events;
import dev.sluice.ingest.event.Inbox;
import dev.sluice.ingest.format.EventFraming;
import dev.sluice.ingest.upload.Upload;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.Reject;
import dev.sluice.web.Backend;
import dev.sluice.web.Gate;
import io.javalin.http.ConflictResponse;
import io.javalin.http.Context;
import io.javalin.http.UnprocessableContentResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Takes requests of events. */
record EventCalls(Gate gate) {
  private static final int BAD_ROWS_SHOWN = 100;

  /** The body of an answer. */
  private record Report(
      String dataset,
      long events,
      String status,
      List<String> notes,
      Optional<Integer> rejected,
      List<Upload.BadRow> badRows) {
    static Report waiting(Inbox.Ticket ticket, List<String> problems) {
      return new Report(
          ticket.dataset(),
          ticket.events(),
          problems.isEmpty() ? "queued" : "parked",
          problems,
          Optional.empty(),
          List.of());
    }

    static Report loaded(Inbox.Ticket ticket, List<Reject> rejects) {
      return new Report(
          ticket.dataset(),
          ticket.events(),
          "loaded",
          List.of(),
          Optional.of(rejects.size()),
          rejects.stream().limit(BAD_ROWS_SHOWN).map(Upload.BadRow::of).toList());
    }
  }

  void post(Context request, Backend backend) throws IOException {
    Dataset dataset = backend.takingInput(request);
    if (!Events.areTakenBy(dataset)) {
      throw new ConflictResponse(
          "Cannot send events to "
              + dataset.name()
              + ": without a mutation_key, it is only ever replaced whole");
    }
    Parameters parameters = new Parameters(request, List.of("wait"));
    boolean wait = parameters.flag("wait");
    Inbox.Draft draft = backend.inbox().begin(dataset, parameters.idempotencyKey());
    EventFraming.split(new Body(request, Inbox.MAX_BYTES), draft::add);
    Inbox.Ticket ticket;
    try {
      ticket = draft.send();
    } catch (RefusedException e) {
      throw new UnprocessableContentResponse(e.getMessage());
    }
    Report report =
        (wait
                ? gate.await(() -> backend.sessions().call(session -> news(ticket, session)))
                : Optional.<Report>empty())
            .orElse(Report.waiting(ticket, List.of()));
    Api.answer(request, report.rejected.isPresent() ? 200 : 202, report);
  }

  private static Optional<Report> news(Inbox.Ticket ticket, Session session) {
    return ticket.isCommitted(session)
        ? Optional.of(Report.loaded(ticket, ticket.rejects(session)))
        : ticket.problem(session).map(problem -> Report.waiting(ticket, List.of(problem)));
  }
}
