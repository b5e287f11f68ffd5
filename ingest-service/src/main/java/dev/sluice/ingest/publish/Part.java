package dev.sluice.ingest.publish;

import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Cut;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Span;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.row.Heading;
import dev.sluice.schemas.row.Normalizer;
import dev.sluice.schemas.row.RawRowWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** One dataset's share of an open span. */
public final class Part {
  private static final long KEEP_ALIVE_NANOS = Duration.ofSeconds(5).toNanos();

  private final TrackSender sender;
  private final Datasets.Entry entry;
  private final Request.Stream request;
  private final UUID batch;
  private final RawRowWriter rows = new RawRowWriter();
  private final ByteWriter ids = new ByteWriter();
  private final List<Cut> cuts = new ArrayList<>();
  private final Map<String, Long> ignored = new HashMap<>();
  private Counts unsent = Counts.NONE;
  private Optional<Long> replayedUpTo = Optional.empty();
  private @Nullable Normalizer normalizer;
  private int lastRowStart;
  private int chunks;
  private long lines;
  private long sentBytes;
  private long sentAt = System.nanoTime();

  Part(TrackSender sender, Datasets.Entry entry, Request.Stream request) {
    this.sender = sender;
    this.entry = entry;
    this.request = request;
    this.batch = sender.begin(entry, request);
  }

  /** Begins a row. The caller writes a cell for each column, and ends it. */
  public RawRowWriter begin(Heading heading) {
    long line = nextLine();
    rows.head(heading).begin(line);
    return rows;
  }

  /** Has a reader of records write exactly one row, at the line that it is given. */
  public void write(Heading heading, ObjLongConsumer<RawRowWriter> row) {
    long line = nextLine();
    row.accept(rows.head(heading), line);
  }

  /** Converts the row just written as the sequencer will, and tells whether it is accepted. */
  public boolean lastRowIsGood() {
    if (normalizer == null) {
      normalizer =
          Normalizer.ofStream(
              entry.definition(), request.settings(), request.layout(), request.sentAt());
    }
    return normalizer.accepts(rows.since(lastRowStart));
  }

  /** Deletes all the rows before this point. For a source's dataset only. */
  public void cut(long time) {
    cuts.add(new Cut(++lines, time, Optional.empty()));
  }

  /**
   * Deletes the rows in which a column lacks a value, given as Postgres prints it. For a source's
   * dataset only. Without a key, that includes the rows which follow in this span.
   */
  public void retire(long time, String column, String value) {
    cuts.add(
        new Cut(
            ++lines, time, Optional.of(new Cut.Spared(field(column), value, Optional.empty()))));
  }

  /** As {@link #retire}, but the rows stay, with the time in a column. For a dataset with a key. */
  public void mark(long time, String column, String value, String mark) {
    cuts.add(
        new Cut(
            ++lines,
            time,
            Optional.of(new Cut.Spared(field(column), value, Optional.of(field(mark))))));
  }

  /** Has the digest of an event's id stored with the span. */
  public void remember(UUID id) {
    ids.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
    if (ids.size() >= BatchRecord.TARGET_BYTES) {
      sendIds();
    }
  }

  /** Counts rows that are left out because they have been loaded before. */
  public void repeated(long count) {
    unsent = unsent.plus(new Counts(count, 0, 0, 0, count, 0));
  }

  /** Counts rows that are left out for another reason. */
  public void filtered(long count) {
    unsent = unsent.plus(new Counts(count, 0, 0, 0, 0, count, 0));
  }

  /** Counts a row that has a field which is no column. */
  public void ignored(String field) {
    ignored.merge(field, 1L, Long::sum);
  }

  /** Declares that the rows take the place of the stream's rejected ones, up to a serial number. */
  public void replays(long serial) {
    replayedUpTo = Optional.of(serial);
  }

  Datasets.Entry entry() {
    return entry;
  }

  long bytes() {
    return sentBytes + rows.sizeBytes();
  }

  /** The sequencer discards a batch that falls silent. */
  void keepAlive() {
    if (System.nanoTime() - sentAt > KEEP_ALIVE_NANOS) {
      sendRows();
    }
  }

  Span.Part end() {
    if (rows.rows() > 0) {
      sendRows();
    }
    if (ids.size() > 0) {
      sendIds();
    }
    return new Span.Part(batch, chunks, new Span.Remarks(cuts, unsent, ignored, replayedUpTo));
  }

  void abort() {
    sender.abort(batch);
  }

  private long nextLine() {
    if (rows.sizeBytes() >= BatchRecord.TARGET_BYTES) {
      sendRows();
    }
    lastRowStart = rows.sizeBytes();
    return ++lines;
  }

  private void sendRows() {
    sentBytes += rows.sizeBytes();
    sender.send(new BatchRecord.Chunk(batch, chunks++), rows.drain());
    sentAt = System.nanoTime();
  }

  private void sendIds() {
    sender.send(new BatchRecord.Ids(batch, chunks++), ids.drain());
  }

  private int field(String column) {
    return entry.definition().fields().stream()
        .map(Definition.Field::name)
        .toList()
        .indexOf(column);
  }
}
