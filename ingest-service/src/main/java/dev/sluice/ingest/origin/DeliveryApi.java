package dev.sluice.ingest.origin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Periods;
import dev.sluice.schemas.project.Place;
import dev.sluice.schemas.project.WebAddress;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hc.core5.net.URIBuilder;

/** A service that lists a subscription's downloads, as postcode.nl's does. */
final class DeliveryApi {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final DateTimeFormatter DAY = DateTimeFormatter.BASIC_ISO_DATE;
  private static final int MAX_ANSWER_BYTES = 16 << 20;

  private final Place.Api api;
  private final URI deliveries;
  private final ZoneId zone;
  private final Web web;

  DeliveryApi(Place.Api api, ZoneId zone) {
    this.api = api;
    this.zone = zone;
    deliveries = WebAddress.parse(api.deliveries());
    web = new Web(deliveries, api.access());
  }

  /** Returns the downloads. The period of each is the day up to which it brings the data. */
  List<Found> list() {
    String type = api.type().name().toLowerCase(Locale.ROOT);
    URIBuilder question = new URIBuilder(deliveries).setParameter("deliveryType", type);
    api.accounts().ifPresent(accounts -> question.setParameter("accountId", account(accounts)));
    api.since().ifPresent(since -> question.setParameter("from", DAY.format(since.plusDays(1))));
    question.setParameter("to", DAY.format(LocalDate.now(zone)));
    return ask(web, URI.create(question.toString()))
        .valueStream()
        .filter(delivery -> delivery.path("deliveryType").asText(type).equalsIgnoreCase(type))
        .map(delivery -> found(delivery, type))
        .toList();
  }

  private String account(String address) {
    URI accounts = WebAddress.parse(address);
    return text(ask(new Web(accounts, api.access()), accounts).path(0), "accountId");
  }

  private Found found(JsonNode delivery, String type) {
    LocalDate target = day(delivery, "deliveryTarget");
    String span =
        (delivery.hasNonNull("deliverySource")
                ? DAY.format(day(delivery, "deliverySource")) + "-"
                : "")
            + DAY.format(target);
    String name = type + "_" + span + ".zip";
    URI download = Web.follow(deliveries, text(delivery, "downloadUrl"));
    Remote.Facts facts = Remote.Facts.ofVersion(text(delivery, "deliveryId"));
    return new Found(
        new Remote(name, api.label() + "/" + name, () -> facts, known -> web.open(download, known)),
        Optional.of(Periods.parse(target.toString(), zone)));
  }

  private JsonNode ask(Web through, URI address) {
    String shown = WebAddress.shown(address.toString());
    byte[] answer =
        Retry.listing(
            shown,
            () -> {
              try (InputStream in = through.open(address, Remote.Facts.NONE)) {
                return in.readNBytes(MAX_ANSWER_BYTES);
              }
            });
    try {
      JsonNode list = MAPPER.readTree(answer);
      if (list.isArray()) {
        return list;
      }
    } catch (IOException e) {
      // The parser's message would quote the answer, which may hold signed links.
    }
    throw new RefusedException(
        "Cannot list %s: its answer is no JSON array of up to %d MiB"
            .formatted(shown, MAX_ANSWER_BYTES >> 20));
  }

  private LocalDate day(JsonNode delivery, String field) {
    try {
      return LocalDate.parse(text(delivery, field).replace("-", ""), DAY);
    } catch (DateTimeParseException e) {
      throw new RefusedException(
          "Cannot list %s: a %s is no day like 20240131".formatted(api.label(), field), e);
    }
  }

  private String text(JsonNode item, String field) {
    if (!item.hasNonNull(field)) {
      throw new RefusedException(
          "Cannot list %s: an answer lacks its %s".formatted(api.label(), field));
    }
    return item.get(field).asText();
  }
}
