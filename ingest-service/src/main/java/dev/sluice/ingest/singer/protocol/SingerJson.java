package dev.sluice.ingest.singer.protocol;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How Singer's JSON is read: with every digit, and with the NaN that Python writes. */
public final class SingerJson {
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(150_000)
                  .build())
          .build();

  private static final ObjectMapper TREES =
      JsonMapper.builder(FACTORY)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private SingerJson() {}

  public static ObjectNode object() {
    return TREES.createObjectNode();
  }

  /** Reads text that is known to be JSON. */
  public static JsonNode tree(String json) {
    try {
      return read(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a config, catalog or state file. An empty one counts as an empty object. */
  public static ObjectNode file(Path file) {
    try {
      JsonNode content = read(Files.readString(file));
      if (content instanceof ObjectNode object) {
        return object;
      }
      if (content.isMissingNode()) {
        return object();
      }
      throw new ConfigurationException("Cannot read " + file + ": it is not a JSON object");
    } catch (JsonProcessingException e) {
      // The parser's own message quotes the text, which may be a password.
      throw new ConfigurationException(
          "Cannot read %s: it is not valid JSON%s"
              .formatted(
                  file,
                  e.getLocation() == null
                      ? ""
                      : " at line %d, column %d"
                          .formatted(e.getLocation().getLineNr(), e.getLocation().getColumnNr())));
    } catch (IOException e) {
      throw new ConfigurationException(
          "Cannot read %s: %s".formatted(file, Files.exists(file) ? e : "there is no such file"),
          e);
    }
  }

  /** An exponent beyond any decimal's makes the number infinite or zero, as it is to Python. */
  private static JsonNode read(String json) throws IOException {
    try {
      return TREES.readTree(json);
    } catch (NumberFormatException e) {
      return TREES
          .reader()
          .without(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .readTree(json);
    }
  }
}
