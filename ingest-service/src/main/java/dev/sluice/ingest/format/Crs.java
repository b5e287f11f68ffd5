package dev.sluice.ingest.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.stream.Stream;

/** Refuses GeoJSON whose coordinates are not WGS 84, which would load as places far away. */
final class Crs {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Crs() {}

  /** Checks the value of a {@code crs} member. */
  static void check(String json, String file, long line) throws IOException {
    check(MAPPER.readTree(json), file, line);
  }

  /** Checks a geometry and those inside it. */
  static void checkGeometry(JsonPart geometry, String file, long line) throws IOException {
    if (geometry.isObject() && geometry.text().contains("\"crs\"")) {
      for (JsonNode crs : MAPPER.readTree(geometry.text()).findValues("crs")) {
        check(crs, file, line);
      }
    }
  }

  private static void check(JsonNode crs, String file, long line) {
    String name =
        Stream.of(
                crs.at("/properties/name"),
                crs.at("/properties/code"),
                crs.at("/properties/href"),
                crs)
            .filter(JsonNode::isValueNode)
            .map(JsonNode::asText)
            .findFirst()
            .orElseGet(crs::toString);
    if (!crs.isNull() && !name.matches("(?i)(.*[:/])?(CRS:?84|4326|WGS ?84)")) {
      throw Messages.refusal(
          file,
          line,
          "the crs %s is not supported by this release of Sluice; convert the file to WGS 84 (EPSG:4326)"
              .formatted(Messages.quote(name)));
    }
  }
}
