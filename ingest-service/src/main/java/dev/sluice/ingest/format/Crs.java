package dev.sluice.ingest.format;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.ingest.format.JsonPart.Members;
import dev.sluice.schemas.row.type.Projection;
import java.io.IOException;

/** Hands the coordinate reference system of a file or feature down to each geometry. */
final class Crs {
  private Crs() {}

  /** Returns the EPSG code of a document's {@code crs} member, or refuses the file. */
  static int code(JsonNode crs, String file, long line) {
    String name = Projection.name(crs);
    return Projection.code(name)
        .orElseThrow(
            () ->
                Messages.refusal(
                    file,
                    line,
                    "the crs %s is no known EPSG system; convert the file to WGS 84 (EPSG:4326)"
                        .formatted(Messages.quote(name))));
  }

  static JsonPart of(int code) {
    return new JsonPart(
        JsonToken.START_OBJECT,
        "{\"type\":\"name\",\"properties\":{\"name\":\"EPSG:" + code + "\"}}");
  }

  /** Returns an object with the given {@code crs} member, unless it has its own. */
  static JsonPart handDown(JsonPart crs, JsonPart part) throws IOException {
    Members members = part.isObject() ? part.members() : Members.NONE;
    if (members.names().isEmpty() || members.names().contains("crs")) {
      return part;
    }
    String text = part.text();
    return new JsonPart(
        part.token(), text.substring(0, text.lastIndexOf('}')) + ",\"crs\":" + crs.text() + "}");
  }
}
