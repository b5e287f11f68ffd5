package dev.sluice.ingest.event;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.ingest.publish.SpanLostException;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import dev.sluice.schemas.project.Dataset;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Runs a dataset's rejected events again, dated as they were, in a stream of its own. */
public final class EventReplay {
  private static final int ATTEMPTS = 5;

  private EventReplay() {}

  public static Receipt run(Courier courier, Dataset dataset, ZoneId zone) {
    if (dataset.source().isPresent()) {
      return Receipt.skipped(
          "a source's rows count in the order of its log, so they cannot come later. Mend the cause, and change the rows in the source");
    }
    String stream = dataset.name() + " replay";
    for (int attempt = 1; ; attempt++) {
      try (Outlet outlet = Outlet.open(courier, stream, List.of(dataset), zone)) {
        Receipt receipt = replay(courier.session(), outlet, dataset, zone);
        new Streams(courier.session()).forget(stream);
        return receipt;
      } catch (RefusedException e) {
        return Receipt.parked(String.valueOf(e.getMessage()));
      } catch (SpanLostException e) {
        if (attempt == ATTEMPTS) {
          throw new UnreachableException(
              "Cannot get the events of " + dataset.name() + " through: " + e.getMessage(), e);
        }
      }
    }
  }

  private static Receipt replay(Session session, Outlet outlet, Dataset dataset, ZoneId zone) {
    Rejects rejects = new Rejects(session);
    Optional<Long> last = rejects.lastReplayableEvent(dataset.name());
    if (last.isEmpty()) {
      return Receipt.skipped("it has no rejected events");
    }
    EventWriter writer = new EventWriter(dataset, zone, outlet, session);
    writer.part().replays(last.get());
    rejects.forEachReplayableEvent(
        dataset.name(),
        last.get(),
        reject ->
            writer.add(
                writer.splitter().reread(reject), reject.received().orElseThrow(), reject.line()));
    writer.flush();
    outlet.end("");
    return new Receipt(
        Receipt.Outcome.DONE, List.of(), outlet.settle(), Optional.of(Delivery.STREAM));
  }
}
