package dev.sluice.schemas.row.type;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Converts to {@code jsonb}. */
final class JsonbConverter implements Converter {
  private static final int MAX_DEPTH = 200;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();
  private static final Comparator<byte[]> KEY_ORDER =
      Comparator.<byte[]>comparingInt(key -> key.length).thenComparing(Arrays::compareUnsigned);

  private sealed interface Node {}

  private record Scalar(String text) implements Node {}

  private record Elements(List<Node> elements) implements Node {}

  private record Members(SortedMap<byte[], Node> members) implements Node {}

  private final Converter numbers;
  private final int maxBytes;
  private final ByteWriter number = new ByteWriter();
  private long numberBytes;

  JsonbConverter(boolean key, int maxBytes) {
    numbers = new NumericConverter(ColumnType.of(ColumnType.Kind.NUMERIC), true, key);
    this.maxBytes = maxBytes;
  }

  @Override
  public void convert(byte[] in, int from, int to, ByteWriter out) {
    numberBytes = 0;
    try (JsonParser parser = JSON.createParser(new String(in, from, to - from, UTF_8))) {
      Node root = parser.nextToken() == null ? null : read(parser, 1);
      if (root == null || parser.nextToken() != null) {
        throw new BadValueException("it is not one JSON value");
      }
      StringBuilder text = new StringBuilder();
      print(root, text);
      escape(text.toString(), out);
    } catch (JsonProcessingException e) {
      throw notJson(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void convertString(byte[] in, int from, int to, ByteWriter out) {
    escape(quote(new String(in, from, to - from, UTF_8)), out);
  }

  static BadValueException notJson(JsonProcessingException e) {
    return new BadValueException(
        "it is not valid JSON"
            + (e.getLocation() == null
                ? ""
                : " near character " + (e.getLocation().getCharOffset() + 1)));
  }

  private Node read(JsonParser parser, int depth) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isStructStart() && depth > MAX_DEPTH) {
      throw new BadValueException("it is nested more than " + MAX_DEPTH + " levels deep");
    }
    if (token == JsonToken.START_ARRAY) {
      List<Node> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(parser, depth + 1));
      }
      return new Elements(elements);
    }
    if (token == JsonToken.START_OBJECT) {
      SortedMap<byte[], Node> members = new TreeMap<>(KEY_ORDER);
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        String key = storable(parser.currentName());
        parser.nextToken();
        Node value = read(parser, depth + 1);
        Node earlier = members.put(key.getBytes(UTF_8), value);
        if (earlier != null && !earlier.equals(value)) {
          throw new BadValueException(
              "an object has the key "
                  + Excerpt.of(key)
                  + " twice, and jsonb would keep only one value");
        }
      }
      return new Members(members);
    }
    String text = parser.getText();
    return new Scalar(
        token.isNumeric() ? number(text) : token == JsonToken.VALUE_STRING ? quote(text) : text);
  }

  private String number(String text) {
    number.truncate(0);
    numbers.convert(text.getBytes(US_ASCII), 0, text.length(), number);
    // Postgres spells exponents out, so a short cell can stand for gigabytes.
    numberBytes += number.size();
    if (numberBytes > maxBytes) {
      throw new BadValueException("its numbers, written out, are larger than a row may be");
    }
    return new String(number.array(), 0, number.size(), US_ASCII);
  }

  private static void print(Node node, StringBuilder out) {
    String separator = "";
    if (node instanceof Scalar scalar) {
      out.append(scalar.text());
    } else if (node instanceof Elements array) {
      out.append('[');
      for (Node element : array.elements()) {
        print(element, out.append(separator));
        separator = ", ";
      }
      out.append(']');
    } else if (node instanceof Members object) {
      out.append('{');
      for (Map.Entry<byte[], Node> member : object.members().entrySet()) {
        print(
            member.getValue(),
            out.append(separator).append(quote(new String(member.getKey(), UTF_8))).append(": "));
        separator = ", ";
      }
      out.append('}');
    }
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder(storable(text).length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int special = c < ' ' || c == '"' || c == '\\' ? "\"\\\b\f\n\r\t".indexOf(c) : -1;
      if (special >= 0) {
        quoted.append('\\').append("\"\\bfnrt".charAt(special));
      } else if (c < ' ') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }

  private static String storable(String text) {
    if (text.indexOf(0) >= 0) {
      throw new BadValueException(CopyText.HAS_NUL);
    }
    if (Surrogates.hasLone(text)) {
      throw new BadValueException(Surrogates.REASON);
    }
    return text;
  }

  private static void escape(String json, ByteWriter out) {
    byte[] bytes = json.getBytes(UTF_8);
    CopyText.escape(bytes, 0, bytes.length, out);
  }
}
