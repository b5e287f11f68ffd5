package dev.sluice.ingest.singer.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a tap's output. A BATCH comes out as the rows of its files. */
public final class MessageReader implements AutoCloseable {
  private final JsonLines lines;
  private final Consumer<String> notes;
  private final Members members = new Members();
  private final Set<String> described = new HashSet<>();
  private final Set<String> unknownTypes = new HashSet<>();
  private @Nullable BatchFiles batch;

  /** The fields of one line, which may come in any order. */
  private static final class Fields {
    String type = "";
    String stream = "";
    boolean hasRecord;
    OptionalLong version = OptionalLong.empty();
    OptionalLong sequence = OptionalLong.empty();
    Optional<String> timeExtracted = Optional.empty();
    final Map<String, String> others = new HashMap<>();

    JsonNode tree(String name) {
      return SingerJson.tree(others.getOrDefault(name, "null"));
    }
  }

  public MessageReader(String name, InputStream in, Consumer<String> notes) {
    this.lines = new JsonLines(name, in);
    this.notes = notes;
  }

  /**
   * Returns the next message, or nothing at the end.
   *
   * @throws RefusedException if a line breaks the protocol
   */
  public Optional<Message> next() {
    while (true) {
      if (batch != null && batch.next(members)) {
        return Optional.of(
            new Message.Row(
                batch.stream(),
                members,
                OptionalLong.empty(),
                Optional.empty(),
                OptionalLong.empty()));
      }
      batch = null;
      if (!lines.advance()) {
        return Optional.empty();
      }
      Optional<Message> message = message(lines.read(this::fields));
      if (message.isPresent()) {
        return message;
      }
    }
  }

  /** Returns the line of the last message. */
  public long line() {
    return lines.line();
  }

  /** Refuses the input for a fault of the last message. */
  public RefusedException refusal(String reason) {
    return lines.refusal(reason);
  }

  @Override
  public void close() {
    if (batch != null) {
      batch.close();
    }
    lines.close();
  }

  private Fields fields(JsonParser parser, byte[] source, int start) throws IOException {
    Fields fields = new Fields();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      if (token == JsonToken.START_OBJECT && name.equals("record")) {
        members.read(parser, source, start);
        fields.hasRecord = true;
      } else if (token.isStructStart()) {
        fields.others.put(name, Members.nested(parser, source, start));
      } else if (token != JsonToken.VALUE_NULL) {
        switch (name) {
          case "type" -> fields.type = parser.getText();
          case "stream" -> fields.stream = parser.getText();
          case "time_extracted" -> fields.timeExtracted = Optional.of(parser.getText());
          case "version" -> fields.version = whole(parser, name);
          case "sequence" -> fields.sequence = whole(parser, name);
          default ->
              fields.others.put(
                  name,
                  token == JsonToken.VALUE_STRING
                      ? TextNode.valueOf(parser.getText()).toString()
                      : parser.getText());
        }
      }
    }
    return fields;
  }

  private OptionalLong whole(JsonParser parser, String name) throws IOException {
    try {
      return OptionalLong.of(Long.parseLong(parser.getText()));
    } catch (NumberFormatException e) {
      throw refusal(
          "the %s %s is not a whole number".formatted(name, Excerpt.of(parser.getText())));
    }
  }

  private Optional<Message> message(Fields fields) {
    switch (fields.type.toUpperCase(Locale.ROOT)) {
      case "RECORD" -> {
        require(fields.hasRecord, "an object under 'record'");
        return Optional.of(
            new Message.Row(
                described(fields), members, fields.version, fields.timeExtracted, fields.sequence));
      }
      case "SCHEMA" -> {
        return Optional.of(schema(fields));
      }
      case "STATE" -> {
        // Echoed, an empty state would erase the caller's bookmarks.
        return Optional.ofNullable(fields.others.get("value"))
            .filter(json -> !json.matches("\\{\\s*}"))
            .map(Message.State::new);
      }
      case "ACTIVATE_VERSION" -> {
        require(fields.version.isPresent(), "a 'version'");
        return Optional.of(new Message.ActivateVersion(stream(fields), fields.version.getAsLong()));
      }
      case "BATCH" ->
          batch =
              new BatchFiles(
                  described(fields),
                  fields.tree("encoding"),
                  fields.tree("manifest"),
                  this::refusal);
      default -> {
        require(!fields.type.isEmpty(), "a 'type'");
        if (unknownTypes.size() < 100 && unknownTypes.add(fields.type)) {
          notes.accept("Messages of the unknown type " + Excerpt.of(fields.type) + " are ignored");
        }
      }
    }
    return Optional.empty();
  }

  private Message schema(Fields fields) {
    JsonNode schema = fields.tree("schema");
    Shape shape = Shape.of(schema);
    require(
        schema.path("properties").isObject() || !shape.properties().isEmpty(),
        "a 'schema' with 'properties'");
    JsonNode key = fields.tree("key_properties");
    described.add(stream(fields));
    return new Message.Schema(
        fields.stream,
        shape,
        key.isTextual()
            ? List.of(key.asText())
            : key.valueStream().map(JsonNode::asText).distinct().toList());
  }

  private String described(Fields fields) {
    if (!described.contains(stream(fields))) {
      throw refusal(
          "a record of the stream " + Excerpt.of(fields.stream) + " comes before its SCHEMA");
    }
    return fields.stream;
  }

  private String stream(Fields fields) {
    require(!fields.stream.isEmpty(), "a 'stream'");
    return fields.stream;
  }

  private void require(boolean present, String what) {
    if (!present) {
      throw refusal("the message lacks " + what);
    }
  }
}
