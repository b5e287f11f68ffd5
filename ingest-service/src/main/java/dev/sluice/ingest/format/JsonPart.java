package dev.sluice.ingest.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.type.Surrogates;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A JSON value as it was written, so that no number loses a digit.
 *
 * @param text a string's content, and of any other value its JSON text
 */
record JsonPart(JsonToken token, String text) {
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNumberLength(RawRowWriter.MAX_ROW_BYTES).build())
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  /** The members of an object, or the items of an array under their positions. */
  record Members(List<String> names, List<JsonPart> values) {
    static final Members NONE = new Members(List.of(), List.of());
    private static final int USUAL_MEMBERS = 16;

    /** Reads the object or array at whose start a parser of the text stands. */
    static Members read(JsonParser parser, String text) throws IOException {
      boolean named = parser.isExpectedStartObjectToken();
      List<String> names = new ArrayList<>(USUAL_MEMBERS);
      List<JsonPart> values = new ArrayList<>(USUAL_MEMBERS);
      for (JsonToken next = parser.nextValue(); !next.isStructEnd(); next = parser.nextValue()) {
        names.add(named ? parser.currentName() : Integer.toString(names.size()));
        if (next.isStructStart()) {
          int start = (int) parser.currentLocation().getCharOffset() - 1;
          int end = (int) parser.skipChildren().currentLocation().getCharOffset();
          values.add(new JsonPart(next, text.substring(start, end)));
        } else {
          values.add(new JsonPart(next, parser.getText()));
        }
      }
      return new Members(names, values);
    }

    Optional<JsonPart> get(String name) {
      int position = names.indexOf(name);
      return position < 0 ? Optional.empty() : Optional.of(values.get(position));
    }
  }

  /** Says what is wrong with a text, without the parser's advice to programmers. */
  static String describe(JsonProcessingException failure) {
    return failure
        .getOriginalMessage()
        .replaceFirst(
            "(?s)[ :]*(\\((start marker|not recognized|for \\w+ starting)|enable `).*|, from `[^`]*`",
            "");
  }

  boolean isObject() {
    return token == JsonToken.START_OBJECT;
  }

  boolean isNull() {
    return token == JsonToken.VALUE_NULL;
  }

  /** Splits one level deep. It fails unless the text is exactly one object or array. */
  Members members() throws IOException {
    if (!token.isStructStart()) {
      return Members.NONE;
    }
    try (JsonParser parser = FACTORY.createParser(text)) {
      if (parser.nextToken() != token) {
        throw new JsonParseException(parser, "it starts with another kind of value");
      }
      Members members = Members.read(parser, text);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More text follows the object");
      }
      return members;
    }
  }

  /** Returns whether a string has half of a surrogate pair, which UTF-8 cannot hold. */
  boolean hasBrokenCharacter() {
    return Surrogates.hasLone(text);
  }

  void write(RawRowWriter out) {
    if (isNull()) {
      out.nothing();
    } else if (token == JsonToken.VALUE_STRING) {
      out.text(text);
    } else {
      out.json(text);
    }
  }
}
