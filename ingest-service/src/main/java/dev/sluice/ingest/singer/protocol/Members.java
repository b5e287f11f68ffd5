package dev.sluice.ingest.singer.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * The members of one JSON object, one level deep, in buffers that the next object uses again. A
 * member's text is a string's content, and of any other value its JSON as it was written.
 */
public final class Members {
  private String[] names = new String[16];
  private JsonToken[] tokens = new JsonToken[16];
  private int[] offsets = new int[17];
  private char[] chars = new char[256];
  private int size;

  /** Splits the text of a member that is an object. */
  public Members read(String object) {
    byte[] bytes = object.getBytes(UTF_8);
    try (JsonParser parser = SingerJson.FACTORY.createParser(bytes)) {
      parser.nextToken();
      read(parser, bytes, 0);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Splits the object that a parser has just entered. The parser reads from {@code start}. */
  void read(JsonParser parser, byte[] source, int start) throws IOException {
    size = 0;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      if (token.isStructStart()) {
        char[] json = nested(parser, source, start).toCharArray();
        add(name, token, json, 0, json.length);
      } else {
        add(
            name,
            token,
            parser.getTextCharacters(),
            parser.getTextOffset(),
            parser.getTextLength());
      }
    }
  }

  /** Passes over the object or array that a parser has just entered, and returns its text. */
  static String nested(JsonParser parser, byte[] source, int start) throws IOException {
    int from = (int) parser.currentLocation().getByteOffset() - 1;
    int to = (int) parser.skipChildren().currentLocation().getByteOffset();
    return new String(source, start + from, to - from, UTF_8);
  }

  public int size() {
    return size;
  }

  public String name(int member) {
    return names[member];
  }

  public JsonToken token(int member) {
    return tokens[member];
  }

  public String text(int member) {
    return new String(chars, from(member), to(member) - from(member));
  }

  /** Returns the buffer that holds each member's text, between {@link #from} and {@link #to}. */
  public char[] chars() {
    return chars;
  }

  public int from(int member) {
    return offsets[member];
  }

  public int to(int member) {
    return offsets[member + 1];
  }

  /** Spells a member's value again. */
  public String json(int member) {
    return tokens[member] == JsonToken.VALUE_STRING
        ? TextNode.valueOf(text(member)).toString()
        : text(member);
  }

  private void add(String name, JsonToken token, char[] text, int from, int length) {
    if (size == names.length) {
      names = Arrays.copyOf(names, size * 2);
      tokens = Arrays.copyOf(tokens, size * 2);
      offsets = Arrays.copyOf(offsets, size * 2 + 1);
    }
    int start = offsets[size];
    if (length > chars.length - start) {
      chars = Arrays.copyOf(chars, Math.max(start + length, chars.length * 2));
    }
    System.arraycopy(text, from, chars, start, length);
    names[size] = name;
    tokens[size] = token;
    offsets[++size] = start + length;
  }
}
