package dev.sluice.schemas.batch;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.schemas.project.DeleteLimit;
import dev.sluice.schemas.project.StatisticsSettings;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RowSettings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a batch asks of its dataset. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Request {

  /** Returns how the rows that follow are converted, if they have to be. */
  default Optional<RowSettings> conversion() {
    if (this instanceof Deliver deliver) {
      return Optional.of(deliver.settings);
    }
    if (this instanceof Replay replay) {
      return Optional.of(replay.settings);
    }
    return this instanceof Stream stream ? Optional.of(stream.settings) : Optional.empty();
  }

  /** Load the rows that follow, packed by {@link RawRowWriter}. */
  record Deliver(
      Offer offer,
      Source source,
      RowSettings settings,
      long maxErrors,
      DeleteLimit maxDeletes,
      StatisticsSettings statistics)
      implements Request {
    public static final String EMPTY =
        "it has no good rows, so it would empty the table. If that is meant, use --allow-deletes";

    public String describeBadRows(long bad, long read) {
      return String.format(
          Locale.ROOT,
          "%,d of %,d rows %s bad, and read.max_errors is %d",
          bad,
          read,
          bad == 1 ? "is" : "are",
          maxErrors);
    }
  }

  /**
   * Add the rows that follow, once rejected, to their delivery.
   *
   * @param replays how often the delivery had been replayed when the rows were read
   */
  record Replay(long delivery, int replays, Layout layout, RowSettings settings)
      implements Request {}

  /**
   * Apply the rows that follow, each under a {@link Heading}, as part of a {@link Span}.
   *
   * @param tableBytes the size of the dataset in Postgres, as a measure of its stream state
   */
  record Stream(RowSettings settings, Layout layout, long sentAt, long tableBytes)
      implements Request {}

  /** Take a delivery back. */
  record Undo(long delivery) implements Request {}

  /** Replace the dataset's stream state with the {@link StoredRow}s that follow. */
  record Restore(long lastBatch, List<Delivery> deliveries) implements Request {}

  /** Change nothing, and answer once all earlier batches of the dataset are committed. */
  record Sync() implements Request {}
}
