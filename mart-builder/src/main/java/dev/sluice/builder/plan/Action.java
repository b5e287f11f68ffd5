package dev.sluice.builder.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Cut;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.batch.Span;
import dev.sluice.schemas.project.StatisticsSettings;
import java.util.List;
import java.util.Optional;

/** What the sequencer has decided to do with a batch. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Action {

  /** Loads a delivery, in place of another if there is one. */
  record Load(Arrival arrival, Optional<Delivery> replaces) implements Action {}

  /** Loads nothing, and keeps the delivery's bad rows for the report. */
  record Refuse(Arrival arrival, String cause) implements Action {}

  /**
   * Adds rows to a delivery that once rejected them.
   *
   * @param counts of the rows that were read, and that were rejected again
   */
  record Replay(Delivery delivery, Counts counts) implements Action {}

  record Undo(Delivery delivery) implements Action {}

  /**
   * Applies one dataset's part of a span.
   *
   * @param counts of the rows that were read, that were left out, and that could not be converted
   */
  record Stream(Delivery stream, Counts counts, Span.Remarks remarks, long sentAt)
      implements Action {}

  /** Fills a new generation of stream state, and empties the one before. */
  record Restore(List<Delivery> deliveries, Optional<Long> formerGeneration) implements Action {}

  /** Changes nothing but to drop the batch's staged rows. */
  record Answer(Receipt receipt) implements Action {}

  /**
   * A delivery, and what was learned while it was read.
   *
   * @param counts of the rows that were read, and that could not be converted
   */
  record Arrival(
      Delivery delivery,
      Source source,
      long receivedAt,
      Counts counts,
      List<String> notes,
      StatisticsSettings statistics) {}

  /** Returns the delivery that the batch's rows belong to. */
  default Optional<Delivery> subject() {
    if (this instanceof Load load) {
      return Optional.of(load.arrival.delivery);
    }
    if (this instanceof Stream part) {
      return Optional.of(part.stream);
    }
    if (this instanceof Refuse refuse) {
      return Optional.of(refuse.arrival.delivery);
    }
    return this instanceof Replay replay ? Optional.of(replay.delivery) : Optional.empty();
  }

  /** Returns the delivery that the batch takes back. */
  default Optional<Delivery> withdrawn() {
    if (this instanceof Load load) {
      return load.replaces;
    }
    return this instanceof Undo undo ? Optional.of(undo.delivery) : Optional.empty();
  }

  /** Returns when Sluice began to take in the batch's rows, if they are new. */
  default Optional<Long> takenAt() {
    if (this instanceof Stream part) {
      return Optional.of(part.sentAt).filter(time -> part.counts.read() > 0);
    }
    return this instanceof Load load ? Optional.of(load.arrival.receivedAt) : Optional.empty();
  }

  default List<Cut> cuts() {
    return this instanceof Stream part ? part.remarks.cuts() : List.of();
  }

  default Delivery.Status withdrawnAs() {
    return this instanceof Undo ? Delivery.Status.UNDONE : Delivery.Status.REPLACED;
  }

  /** Tells whether the batch takes the next number of its lane. */
  default boolean numbered() {
    return !(this instanceof Restore || this instanceof Answer);
  }
}
