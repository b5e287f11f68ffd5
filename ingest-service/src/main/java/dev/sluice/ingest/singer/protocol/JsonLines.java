package dev.sluice.ingest.singer.protocol;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Input that holds one JSON object on each line that is not blank. */
final class JsonLines implements AutoCloseable {
  /** Escapes make a line longer than its row. */
  private static final int MAX_LINE_BYTES = 2 * RawRowWriter.MAX_ROW_BYTES;

  /** Reads the object that a parser has just entered. The parser reads from {@code start}. */
  interface ObjectReader<T> {
    T read(JsonParser parser, byte[] source, int start) throws IOException;
  }

  private final String name;
  private final InputStream in;
  private byte[] buffer = new byte[1 << 17];
  private int start;
  private int end;
  private int next;
  private int limit;
  private long line;

  JsonLines(String name, InputStream in) {
    this.name = name;
    this.in = in;
  }

  /** Moves to the next object, if there is one. */
  boolean advance() {
    try {
      while (findLine()) {
        for (int i = start; i < end; i++) {
          if (buffer[i] != ' ' && buffer[i] != '\r' && buffer[i] != '\t') {
            return true;
          }
        }
      }
      return false;
    } catch (IOException e) {
      throw refusal("it cannot be read: " + e.getMessage());
    }
  }

  <T> T read(ObjectReader<T> reader) {
    try (JsonParser parser = SingerJson.FACTORY.createParser(buffer, start, end - start)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw notAnObject("");
      }
      T result = reader.read(parser, buffer, start);
      if (parser.nextToken() != null) {
        throw notAnObject("");
      }
      return result;
    } catch (JsonProcessingException e) {
      throw e.getLocation() == null
          ? refusal(e.getOriginalMessage().replaceFirst(", from `[^`]*`", ""))
          : notAnObject(" near byte " + e.getLocation().getByteOffset());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  long line() {
    return line;
  }

  RefusedException refusal(String reason) {
    return new RefusedException("Cannot load %s, line %d: %s".formatted(name, line, reason));
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private RefusedException notAnObject(String place) {
    return refusal(
        "%s is not one JSON object%s. A tap's logs belong on stderr, and a line that is cut short means that it died"
            .formatted(Excerpt.of(buffer, start, end), place));
  }

  private boolean findLine() throws IOException {
    line++;
    start = next;
    end = start;
    do {
      end = indexOfLineFeed(buffer, end, limit);
    } while (end == limit && fill());
    next = Math.min(end + 1, limit);
    return next > start;
  }

  private static int indexOfLineFeed(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] == '\n') {
        return i;
      }
    }
    return to;
  }

  private boolean fill() throws IOException {
    if (limit - start >= MAX_LINE_BYTES) {
      throw refusal("the line is longer than " + (MAX_LINE_BYTES >> 20) + " MiB");
    }
    if (limit == buffer.length) {
      byte[] target = start > limit / 2 ? buffer : new byte[buffer.length * 2];
      System.arraycopy(buffer, start, target, 0, limit - start);
      buffer = target;
      limit -= start;
      end = limit;
      start = 0;
    }
    int count = in.read(buffer, limit, buffer.length - limit);
    limit += Math.max(count, 0);
    return count >= 0;
  }
}
