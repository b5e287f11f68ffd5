package dev.sluice.ingest.publish;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Span;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RowSettings;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Where a stream writes its spans, on its courier's thread. Any method throws {@link
 * SpanLostException} if the stream has to be opened again, and {@link RefusedException} while
 * Postgres refuses a span.
 */
public final class Outlet implements AutoCloseable {
  /** One span is committed while the next is prepared. Meanwhile the open one grows. */
  private static final int SPANS_IN_FLIGHT = 2;

  /** A smaller span would arrive no sooner for being second, and slow the first one down. */
  private static final long SECOND_SPAN_BYTES = 2 << 20;

  private record InFlight(Pending pending, Optional<String> position) {}

  private final Courier courier;
  private final String stream;
  private final ZoneId zone;
  private final Epoch epoch;
  private Dataset first;
  private final TrackSender sender;
  private final Map<String, Datasets.Entry> entries = new HashMap<>();
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final Deque<InFlight> inFlight = new ArrayDeque<>();
  private Optional<UUID> last = Optional.empty();
  private Optional<String> position = Optional.empty();
  private Counts counts = Counts.NONE;
  private long committed;

  private Outlet(Courier courier, String stream, List<Dataset> datasets, ZoneId zone) {
    this.courier = courier;
    this.stream = stream;
    this.zone = zone;
    epoch = courier.epoch();
    first = datasets.get(0);
    datasets.forEach(dataset -> entries.put(dataset.name(), courier.entry(dataset.name())));
    sender = courier.sender(epoch, entry(first));
  }

  /**
   * Takes a stream over from whoever sent it before, once all that they sent has been decided.
   *
   * @param datasets at least one; all are declared, and if there are several they have one source
   */
  public static Outlet open(Courier courier, String stream, List<Dataset> datasets, ZoneId zone) {
    courier
        .catchUp(datasets.stream().map(Dataset::name).toList())
        .values()
        .forEach(Outlet::requireDone);
    Outlet outlet = new Outlet(courier, stream, datasets, zone);
    outlet.end(Optional.empty());
    outlet.settle();
    outlet.position = new Streams(courier.session()).position(stream);
    return outlet;
  }

  /**
   * Takes on more datasets of the same source, or new definitions of those in no unsettled span.
   * The open span goes on.
   */
  public void admit(List<Dataset> datasets) {
    courier
        .catchUp(
            datasets.stream()
                .map(Dataset::name)
                .filter(name -> !entries.containsKey(name) || !courier.entry(name).restored())
                .toList())
        .values()
        .forEach(Outlet::requireDone);
    for (Dataset dataset : datasets) {
      entries.put(dataset.name(), courier.entry(dataset.name()));
      first = dataset.name().equals(first.name()) ? dataset : first;
    }
  }

  /** Returns the position that Postgres is known to have committed. */
  public Optional<String> position() {
    return position;
  }

  /** Returns a dataset's part of the open span, for rows with one cell for each column. */
  public Part part(Dataset dataset) {
    Part part = parts.get(dataset.name());
    return part != null ? part : part(dataset, Layout.of(dataset));
  }

  /** Returns a dataset's part of the open span. Its first layout holds until the span ends. */
  public Part part(Dataset dataset, Layout layout) {
    return parts.computeIfAbsent(
        dataset.name(),
        name ->
            new Part(
                sender,
                entry(dataset),
                new Request.Stream(
                    RowSettings.ofStream(dataset, zone),
                    layout,
                    Micros.of(Instant.now()),
                    tableBytes(entry(dataset)))));
  }

  /** Returns a dataset as the ledger had it when the stream was opened. */
  public Datasets.Entry entry(Dataset dataset) {
    return requireNonNull(
        entries.get(dataset.name()), "The stream was opened without this dataset");
  }

  /** Returns the size of the open span. */
  public long openBytes() {
    return parts.values().stream().mapToLong(Part::bytes).sum();
  }

  /** Returns the number of the open span. Spans are numbered from 0. */
  public long openSpan() {
    return committed + inFlight.size();
  }

  /** Returns the number of spans that Postgres is known to have committed. */
  public long committedSpans() {
    return committed;
  }

  /**
   * Tells whether it pays to {@link #end} now, which would not have to wait. While a span is open,
   * this has to be called every few seconds.
   */
  public boolean hasRoom() {
    parts.values().forEach(Part::keepAlive);
    while (!inFlight.isEmpty()) {
      Optional<Receipt> receipt = inFlight.element().pending.poll();
      if (receipt.isEmpty()) {
        break;
      }
      arrive(receipt.get());
    }
    return inFlight.size() < (openBytes() < SECOND_SPAN_BYTES ? 1 : SPANS_IN_FLIGHT);
  }

  /** Ends the open span, which may be empty. Its position is committed with it. */
  public void end(String resumeAt) {
    end(Optional.of(resumeAt));
  }

  /** Waits until Postgres holds every span that has ended, and returns the counts of all so far. */
  public Counts settle() {
    awaitAtMost(0);
    return counts;
  }

  /** Takes back the open span. Those that have ended go on. */
  @Override
  public void close() {
    try {
      parts.values().forEach(Part::abort);
    } catch (SpanLostException e) {
      // Its topic is gone, and the span with it.
    }
    parts.clear();
  }

  private void end(Optional<String> resumeAt) {
    awaitAtMost(SPANS_IN_FLIGHT - 1);
    if (parts.isEmpty()) {
      part(first);
    }
    List<Datasets.Entry> touched = parts.values().stream().map(Part::entry).toList();
    touched.forEach(this::requireSameRevision);
    Span span = new Span(stream, last, resumeAt, parts.values().stream().map(Part::end).toList());
    parts.clear();
    sender.send(new BatchRecord.Commit(span.id(), span));
    sender.flush();
    last = Optional.of(span.id());
    inFlight.add(new InFlight(new Pending(courier, span.id(), epoch, touched), resumeAt));
  }

  /** An event may have a field for a column that is new. A source declares its own columns. */
  private void requireSameRevision(Datasets.Entry entry) {
    if (entry.definition().source().isEmpty()
        && courier.entry(entry.name()).definition().revision() != entry.definition().revision()) {
      throw new SpanLostException("the columns of " + entry.name() + " have changed");
    }
  }

  private void awaitAtMost(int spans) {
    while (inFlight.size() > spans) {
      hasRoom();
      Pause.millis(inFlight.size() > spans ? 5 : 0);
    }
  }

  private void arrive(Receipt receipt) {
    requireDone(receipt);
    position = inFlight.remove().position.or(() -> position);
    counts = counts.plus(receipt.counts());
    committed++;
  }

  private long tableBytes(Datasets.Entry entry) {
    Session session = courier.session();
    return !entry.definition().keyed()
        ? 0
        : session
            .first(
                "SELECT coalesce(sum(pg_table_size(to_regclass(name))), 0) FROM (VALUES (?), (?)) tables(name)",
                row -> row.getLong(1),
                session.names().table(entry.name()),
                session.names().closed(entry.name()))
            .orElseThrow();
  }

  private static void requireDone(Receipt receipt) {
    if (receipt.outcome() == Receipt.Outcome.LOST) {
      throw new SpanLostException(receipt.notes().get(0));
    }
    if (receipt.outcome() != Receipt.Outcome.DONE) {
      throw new RefusedException(receipt.notes().get(0));
    }
  }
}
