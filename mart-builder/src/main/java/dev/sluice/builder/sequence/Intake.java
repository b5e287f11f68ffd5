package dev.sluice.builder.sequence;

import dev.sluice.builder.history.RowShape;
import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.MutationRecord;
import dev.sluice.builder.plan.Outbox;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.builder.plan.StagedRow.Kind;
import dev.sluice.builder.plan.StagedRow.Label;
import dev.sluice.builder.plan.Steps;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.StoredRow;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.codec.Envelope;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.row.Normalizer;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.row.RowHandler;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Normalizes the chunks of one batch, and sends each row to its key's partition. */
final class Intake implements RowHandler {
  /** A delivery that is bound to be refused keeps so many bad rows beyond {@code max_errors}. */
  private static final int MAX_REPORTED_REJECTS = 1000;

  /** A reject's JSON can take six bytes for a character, and has to fit one record. */
  private static final int MAX_RAW_CHARS = 4 << 20;

  private final UUID batch;
  private final boolean keyed;
  private final boolean ordered;
  private final RowShape shape;
  private final Optional<Normalizer> normalizer;
  private final long maxErrors;
  private final Outbox outbox;
  private final ByteWriter[] partitions;
  private final ByteWriter key = new ByteWriter();
  private final ByteWriter cells = new ByteWriter();

  private long good;
  private long rejected;
  private long warnings;
  private boolean complete;
  private long stagedBytes;

  /** Keeps the rows of a chunk that have no key together, and in their order. */
  private long chunkHash;

  Intake(BatchRecord.Begin begin, int keyPartitions, Outbox outbox) {
    this.outbox = outbox;
    batch = begin.batch();
    keyed = begin.definition().keyed();
    ordered = begin.definition().source().isPresent();
    shape = new RowShape(begin.definition());
    partitions = Stream.generate(ByteWriter::new).limit(keyPartitions).toArray(ByteWriter[]::new);
    if (begin.request() instanceof Request.Deliver deliver) {
      normalizer =
          Optional.of(
              new Normalizer(begin.definition(), deliver.settings(), deliver.source().layout()));
    } else if (begin.request() instanceof Request.Replay replay) {
      normalizer =
          Optional.of(new Normalizer(begin.definition(), replay.settings(), replay.layout()));
    } else if (begin.request() instanceof Request.Stream stream) {
      normalizer =
          Optional.of(
              Normalizer.ofStream(
                  begin.definition(), stream.settings(), stream.layout(), stream.sentAt()));
    } else {
      normalizer = Optional.empty();
    }
    maxErrors =
        begin.request() instanceof Request.Deliver deliver ? deliver.maxErrors() : Long.MAX_VALUE;
  }

  /** Takes the next chunk, and returns how far the batch has come with it. */
  Progress take(byte[] chunk, Progress before, long now) {
    return take(
        before,
        now,
        () ->
            normalizer.ifPresentOrElse(rows -> rows.normalize(chunk, this), () -> restore(chunk)));
  }

  /** Takes the digests of events' ids, which only the writer needs. */
  Progress takeIds(byte[] ids, Progress before, long now) {
    return take(
        before,
        now,
        () -> stageWithChunk(new Label(Kind.IDS, 0, Micros.NEVER, 0), new ByteWriter().put(ids)));
  }

  private Progress take(Progress before, long now, Runnable staging) {
    good = before.good();
    rejected = before.rejected();
    warnings = before.warnings();
    complete = before.complete();
    stagedBytes = before.stagedBytes();
    chunkHash = HashRange.hash(new ByteWriter().putLong(before.chunks()).array(), Long.BYTES);
    staging.run();
    for (int partition = 0; partition < partitions.length; partition++) {
      flush(partition);
    }
    return new Progress(
        before.chunks() + 1,
        good,
        rejected,
        warnings,
        complete,
        stagedBytes,
        before.beganAt(),
        now,
        Optional.empty());
  }

  @Override
  public void accept(long line, Instruction instruction, long timeMicros, ByteWriter row) {
    good++;
    if (rejected > maxErrors) {
      return;
    }
    if (keyed) {
      stageByKey(
          new Label(
              instruction == Instruction.DELETE ? Kind.DELETE : Kind.PUT, line, timeMicros, 0),
          row);
    } else {
      stageWithChunk(
          new Label(
              instruction == Instruction.DELETE ? Kind.RETRACTION : Kind.FACT, line, timeMicros, 0),
          row);
    }
  }

  @Override
  public void reject(Reject reject, Optional<ByteWriter> keyRow) {
    rejected++;
    complete &= !keyed || keyRow.isPresent();
    if (rejected - MAX_REPORTED_REJECTS <= maxErrors) {
      report(reject);
    }
    if (keyed
        && keyRow.isPresent()
        && rejected <= maxErrors
        && (ordered || reject.received().isEmpty())) {
      stageByKey(new Label(Kind.KEEP, reject.line(), Micros.NEVER, 0), keyRow.get());
    }
  }

  @Override
  public void warn(Reject warning) {
    if (rejected <= maxErrors) {
      warnings++;
      report(warning);
    }
  }

  private void restore(byte[] chunk) {
    for (ByteReader in = new ByteReader(chunk); in.hasMore(); ) {
      StoredRow row = StoredRow.read(in);
      cells.truncate(0);
      stageByKey(
          new Label(Kind.of(row.kind()), row.line(), row.time(), row.delivery()),
          cells.put(row.cells()));
    }
  }

  private void report(Reject reject) {
    String raw = reject.raw().substring(0, Math.min(reject.raw().length(), MAX_RAW_CHARS));
    cells.truncate(0);
    cells.put(
        Json.write(
            new Reject(
                reject.line(),
                reject.column(),
                reject.code(),
                reject.message(),
                raw,
                reject.received())));
    stageWithChunk(new Label(Kind.REJECT, reject.line(), Micros.NEVER, 0), cells);
  }

  private void stageByKey(Label label, ByteWriter row) {
    key.truncate(0);
    shape.appendKey(row.array(), row.size(), key);
    stage(HashRange.hash(key.array(), key.size()), label, row);
  }

  private void stageWithChunk(Label label, ByteWriter row) {
    key.truncate(0);
    stage(chunkHash, label, row);
  }

  private void stage(long hash, Label label, ByteWriter row) {
    int partition = (int) (hash % partitions.length);
    StagedRow.write(partitions[partition], hash, label, key, row);
    if (partitions[partition].size() >= BatchRecord.TARGET_BYTES) {
      flush(partition);
    }
  }

  private void flush(int partition) {
    ByteWriter rows = partitions[partition];
    if (rows.size() > 0) {
      int sliceBits = Steps.sliceBits(stagedBytes / partitions.length);
      outbox.send(
          Epoch.Topic.MUTATIONS,
          partition,
          Envelope.seal(new MutationRecord.Stage(batch, sliceBits), rows));
      stagedBytes += rows.size();
      rows.truncate(0);
    }
  }
}
