package dev.sluice.web.api;

import dev.sluice.ingest.upload.Terms;
import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.project.Periods;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a request says beside its body. A misspelt parameter is refused, not passed over. */
public final class Parameters {
  /** The parameters that {@link #terms} reads, and {@code wait}. */
  public static final List<String> OF_DELIVERY =
      List.of("period", "name", "replace", "allow_deletes", "allow_duplicate", "wait");

  private static final int MAX_CHARS = 255;
  private static final Map<String, String> EXTENSIONS =
      Map.of(
          "text/csv", ".csv",
          "text/tab-separated-values", ".tsv",
          "application/json", ".json",
          "application/jsonl", ".jsonl",
          "application/x-ndjson", ".jsonl",
          "application/geo+json", ".geojson",
          "application/zip", ".zip",
          "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx");

  private final Context request;

  public Parameters(Context request, List<String> known) {
    this.request = request;
    request
        .queryParamMap()
        .forEach(
            (name, values) -> {
              if (!known.contains(name) || values.size() != 1) {
                throw new BadRequestResponse(
                    "Cannot use the parameter '%s': this call takes, once each, %s"
                        .formatted(name, String.join(", ", known)));
              }
            });
  }

  /** Reads the terms of a delivery. */
  public Terms terms(ZoneId timeZone) {
    String type = Objects.requireNonNullElse(request.contentType(), "").replaceFirst("\\s*;.*", "");
    List<Permit> permits = new ArrayList<>();
    Map.of(
            "replace",
            Permit.REPLACE,
            "allow_deletes",
            Permit.DELETES,
            "allow_duplicate",
            Permit.DUPLICATE)
        .forEach(
            (name, permit) -> {
              if (flag(name)) {
                permits.add(permit);
              }
            });
    return new Terms(
        text("name", request.queryParam("name")),
        EXTENSIONS.getOrDefault(type.toLowerCase(Locale.ROOT), ""),
        text("period", request.queryParam("period")).map(period -> Periods.parse(period, timeZone)),
        permits.stream().sorted().toList());
  }

  Optional<String> idempotencyKey() {
    return text("Idempotency-Key", request.header("Idempotency-Key"));
  }

  boolean flag(String name) {
    return switch (Objects.requireNonNullElse(request.queryParam(name), "false")
        .toLowerCase(Locale.ROOT)) {
      case "true", "" -> true;
      case "false" -> false;
      default ->
          throw new BadRequestResponse(
              "Cannot read the parameter '" + name + "': it is true or false");
    };
  }

  private static Optional<String> text(String name, @Nullable String value) {
    if (value != null
        && (value.isBlank()
            || value.length() > MAX_CHARS
            || value.chars().anyMatch(Character::isISOControl))) {
      throw new BadRequestResponse(
          "Cannot use the %s: it has 1 to %d characters, and no control character"
              .formatted(name, MAX_CHARS));
    }
    return Optional.ofNullable(value);
  }
}
