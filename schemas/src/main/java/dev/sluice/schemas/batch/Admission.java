package dev.sluice.schemas.batch;

import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.project.Mode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Whether an offered delivery is news. The sequencer decides; a sender asks only to save work. */
public sealed interface Admission {
  String KNOWN = "already loaded";

  record Admit(Optional<Delivery> replaces) implements Admission {}

  /** Turns the delivery away, as skipped or as refused. */
  record Decline(Receipt receipt) implements Admission {}

  /** Decides on an offer, given the dataset's deliveries in order of arrival. */
  static Admission of(Mode mode, List<Delivery> deliveries, Offer offer, String digest) {
    if (offer.name().equals(Delivery.EVENTS)) {
      return refuse(
          "its name is that of the dataset's stream. Give the file an extension, or a period");
    }
    Optional<Delivery> known =
        last(deliveries, d -> d.loaded() && d.identity().equals(offer.identity()));
    if (known.isPresent() && known.get().digest().equals(digest)) {
      return new Decline(Receipt.skipped(KNOWN));
    }
    Optional<Delivery> corrected =
        last(
            deliveries,
            d ->
                (d.status() == Delivery.Status.UNDONE || d.status() == Delivery.Status.REPLACED)
                    && d.identity().equals(offer.identity())
                    && d.digest().equals(digest));
    if (corrected.isPresent() && !offer.may(Permit.RETURN)) {
      return new Decline(
          Receipt.skipped(
              "it was "
                  + corrected.get().status().label()
                  + ", and only `sluice deliver` brings it back"));
    }
    if (known.isPresent()
        && !offer.may(Permit.REPLACE)
        && (offer.period().isPresent() || mode == Mode.APPEND)) {
      return refuse(
          "it is already loaded with other content. To swap it, use `sluice deliver --replace`, or set `replace: true` on its entry");
    }
    if (last(
            deliveries,
            d ->
                d.loaded()
                    && d.name().equals(offer.name())
                    && !d.identity().equals(offer.identity()))
        .isPresent()) {
      return refuse(
          "a period and a file without a period would share this name. Rename the file, or give it a period");
    }
    if (mode == Mode.APPEND && offer.period().isEmpty() && !offer.may(Permit.DUPLICATE)) {
      Optional<Delivery> twin =
          last(deliveries, d -> d.loaded() && d.digest().equals(digest) && d.traits().rows() > 0);
      if (twin.isPresent()) {
        return refuse(
            "it has the same content as "
                + twin.get().name()
                + ". If the rows are real repeats, use --allow-duplicate");
      }
    }
    return new Admit(offer.may(Permit.REPLACE) ? known : Optional.empty());
  }

  private static Admission refuse(String cause) {
    return new Decline(Receipt.refused(cause));
  }

  private static Optional<Delivery> last(List<Delivery> deliveries, Predicate<Delivery> test) {
    return deliveries.stream().filter(test).reduce((earlier, later) -> later);
  }
}
