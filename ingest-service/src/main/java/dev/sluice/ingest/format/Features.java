package dev.sluice.ingest.format;

import dev.sluice.ingest.format.JsonPart.Members;
import dev.sluice.schemas.project.ReadSettings.Format;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Recognizes GeoJSON features among a file's records, and notes the liberties that they take. */
final class Features {
  /** The members that are no field of a row. */
  static final Set<String> FRAME = Set.of("type", "properties", "bbox", "crs");

  private final Format format;
  private final Set<String> liberties = new LinkedHashSet<>();

  Features(Format format) {
    this.format = format;
  }

  /** Returns the members of the feature that the record is, or that a bare geometry stands for. */
  Optional<Members> of(JsonPart record, Members members) throws BadRecord {
    String type = members.get("type").map(JsonPart::text).orElse("");
    List<String> names = members.names();
    if (type.equalsIgnoreCase("Feature") && names.contains("geometry")) {
      if (!type.equals("Feature")) {
        tolerate("a type in another letter case");
      }
      if (!names.contains("properties")) {
        tolerate("a feature without properties");
      }
      if (members
          .get("id")
          .filter(id -> id.token().isStructStart() || id.token().isBoolean())
          .isPresent()) {
        tolerate("an id that is neither text nor a number");
      }
      return Optional.of(members);
    }
    if (format != Format.GEOJSON) {
      return Optional.empty();
    }
    if (names.contains("coordinates") || names.contains("geometries")) {
      return Optional.of(new Members(List.of("geometry"), List.of(record)));
    }
    throw new BadRecord(
        "The record is neither a geometry nor a Feature that has one; for other JSON, set read.format to json");
  }

  static Members properties(Members feature) throws IOException, BadRecord {
    Optional<JsonPart> properties = feature.get("properties").filter(part -> !part.isNull());
    if (properties.isPresent() && !properties.get().isObject()) {
      throw new BadRecord("The feature's properties are not an object");
    }
    return properties.isPresent() ? properties.get().members() : Members.NONE;
  }

  /** Notes what the specification forbids, but has one plain meaning. */
  void tolerate(String liberty) {
    liberties.add("Read although it is not strict GeoJSON: " + liberty + ".");
  }

  List<String> notes() {
    return List.copyOf(liberties);
  }
}
