package dev.sluice.schemas.batch;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Periods;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A delivery as the sequencer and the ledger both know it.
 *
 * @param id the number of its batch
 * @param name the period or, without one, the file's name
 * @param time from when it holds, in {@link Micros}
 */
public record Delivery(
    long id, String name, String identity, String digest, long time, Status status, Traits traits) {

  /** The name under which a dataset's events stand in {@code _delivery} and in the ledger. */
  public static final String EVENTS = "events";

  /** The id of the delivery that stands for all of a dataset's streamed rows. */
  public static final long STREAM = 0;

  /** What became of a delivery. */
  public enum Status {
    LOADED,
    REFUSED,
    REPLACED,
    UNDONE,
    STREAMING;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What later batches need to know about a delivery.
   *
   * @param rows the number of its good rows
   * @param complete false if it had a row with no readable key, so that no key counts as missing
   * @param namesake whether a loaded delivery already had its name when it came
   * @param replays how often its rejected rows were run again
   */
  public record Traits(
      long rows, Coverage coverage, boolean complete, boolean namesake, int replays) {}

  /**
   * Matches a name, any spelling of a period, or {@code NAME#ID} for one of several with one name.
   */
  public static Predicate<Delivery> named(String name, ZoneId zone) {
    Predicate<Delivery> literally =
        delivery ->
            delivery.name().equals(name) || name.equals(delivery.name() + "#" + delivery.id());
    try {
      String identity =
          new Offer(name, Optional.of(Periods.parse(name, zone)), List.of()).identity();
      return literally.or(delivery -> delivery.identity().equals(identity));
    } catch (ConfigurationException noPeriod) {
      return literally;
    }
  }

  /**
   * Returns the delivery of a stream. Its rows are stamped with the numbers of their own batches.
   */
  public static Delivery stream(String name, long time, Coverage coverage) {
    return new Delivery(
        STREAM,
        name,
        "stream",
        "",
        time,
        Status.STREAMING,
        new Traits(0, coverage, true, false, 0));
  }

  public boolean streaming() {
    return status == Status.STREAMING;
  }

  public boolean loaded() {
    return status == Status.LOADED;
  }

  public boolean hasPeriod() {
    return identity.startsWith("period ");
  }

  public Delivery with(Status next) {
    return new Delivery(id, name, identity, digest, time, next, traits);
  }

  public Delivery replayed(long moreRows) {
    return new Delivery(
        id,
        name,
        identity,
        digest,
        time,
        status,
        new Traits(
            traits.rows + moreRows,
            traits.coverage,
            traits.complete,
            traits.namesake,
            traits.replays + 1));
  }
}
