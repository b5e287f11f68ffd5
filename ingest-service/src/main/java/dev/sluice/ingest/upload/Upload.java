package dev.sluice.ingest.upload;

import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.row.Reject;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A delivery whose bytes Kafka has taken in full.
 *
 * @param readBytes how far the relay has read it
 * @param afterBatch the dataset's last batch before the first attempt to relay it
 * @param result how it ended or, while it is parked, why it waits
 */
public record Upload(
    UUID id,
    String dataset,
    Content content,
    long sizeBytes,
    long readBytes,
    Optional<Long> afterBatch,
    Optional<Result> result) {

  /**
   * What was sent, and where it lies in the topic, between the chunks of other uploads.
   *
   * @param digest of the bytes and of the terms that they were sent on
   * @param recorded whether the topic holds its rows in place of its bytes
   */
  public record Content(
      Offer offer, String digest, boolean recorded, long firstOffset, long lastOffset) {}

  /** A receipt with the first bad rows, which the ledger forgets when the file is mended. */
  public record Result(Receipt receipt, List<BadRow> badRows) {}

  public record BadRow(long line, Optional<String> column, String code, String message) {
    public static BadRow of(Reject row) {
      return new BadRow(row.line(), row.column(), row.code().label(), row.message());
    }
  }

  /** Returns the result, unless the upload is still to be relayed. */
  public Optional<Result> ending() {
    return result.filter(known -> known.receipt().outcome() != Receipt.Outcome.PARKED);
  }

  /** Returns {@code queued}, {@code parked}, {@code loaded}, {@code skipped} or {@code refused}. */
  public String status() {
    return result
        .map(known -> known.receipt().outcome())
        .map(outcome -> outcome == Receipt.Outcome.DONE ? "loaded" : outcome.label())
        .orElse("queued");
  }

  /** Returns what the ledger notes as the origin of its delivery. */
  String location() {
    return "upload " + id;
  }
}
