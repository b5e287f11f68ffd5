package dev.sluice.schemas.project;

import java.time.Duration;
import java.util.Optional;

/**
 * One entry under {@code deliveries}.
 *
 * @param replace whether other content for a known delivery takes its place
 */
public record DeliveryEntry(
    Place place, Optional<Period> period, boolean replace, ReadSettings read, Watch watch) {

  /** An entry for files, with every other setting at its default. */
  public DeliveryEntry(String file, Optional<Period> period, boolean replace, ReadSettings read) {
    this(new Place.Files(file, Access.DEFAULT), period, replace, read);
  }

  public DeliveryEntry(Place place, Optional<Period> period, boolean replace, ReadSettings read) {
    this(place, period, replace, read, Watch.of(place));
  }

  /**
   * How {@code serve} looks for news.
   *
   * @param settle how long a local file must have rested before it is taken
   */
  public record Watch(Duration poll, Duration settle) {
    static Watch of(Place place) {
      Duration poll =
          place instanceof Place.Files files
              ? switch (files.kind()) {
                case LOCAL -> Duration.ofSeconds(2);
                case S3, GOOGLE -> Duration.ofSeconds(15);
                case WEB -> Duration.ofMinutes(5);
              }
              : Duration.ofHours(1);
      return new Watch(poll, Duration.ofSeconds(5));
    }
  }
}
