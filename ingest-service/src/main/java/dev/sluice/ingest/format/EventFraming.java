package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Cuts a request's body into events. In JSON Lines a line that is no JSON is passed on, to be
 * rejected alone. In an array, nothing tells where such an event ends, so it refuses the request.
 */
public final class EventFraming {
  private static final String BODY = "the body";
  private static final int MAX_NESTING =
      JsonPart.FACTORY.streamReadConstraints().getMaxNestingDepth();
  private static final int PEEKED_BYTES = 8192;

  /** An array, or an object that goes on in the next line. */
  private static final Pattern DOCUMENT =
      Pattern.compile("\\uFEFF?\\s*+(\\[|(?=\\{)[^\\n]*[{,] *\\r?\\n\\s*+\")");

  private EventFraming() {}

  /** Takes an event as it was written. */
  public interface Sink {
    void add(long line, byte[] event) throws IOException;
  }

  /** Throws {@link RefusedException} for a body that cannot be cut, or is nested too deeply. */
  public static void split(InputStream body, Sink events) throws IOException {
    BufferedInputStream in = new BufferedInputStream(body);
    in.mark(PEEKED_BYTES);
    boolean document = DOCUMENT.matcher(new String(in.readNBytes(PEEKED_BYTES), UTF_8)).lookingAt();
    in.reset();
    if (document) {
      splitDocument(in, events);
    } else {
      splitLines(in, events);
    }
  }

  private static void splitLines(InputStream in, Sink events) throws IOException {
    ByteWriter event = new ByteWriter();
    byte[] block = new byte[PEEKED_BYTES];
    long line = 1;
    for (int count = in.read(block); count >= 0; count = in.read(block)) {
      int from = 0;
      for (int i = 0; i < count; i++) {
        if (block[i] == '\n') {
          endLine(event.put(block, from, i), line++, events);
          from = i + 1;
        }
      }
      if (event.put(block, from, count).size() > RawRowWriter.MAX_ROW_BYTES) {
        throw tooLarge();
      }
    }
    endLine(event, line, events);
  }

  private static void endLine(ByteWriter text, long line, Sink events) throws IOException {
    int end = text.size();
    while (end > 0 && Character.isWhitespace(text.array()[end - 1] & 0xFF)) {
      end--;
    }
    byte[] event = Arrays.copyOf(text.array(), end);
    text.truncate(0);
    if (end > MAX_NESTING) {
      try (JsonParser parser = JsonPart.FACTORY.createParser(new String(event, UTF_8))) {
        parser.nextToken();
        parser.skipChildren();
      } catch (StreamConstraintsException e) {
        throw Messages.refusal(BODY, line, JsonPart.describe(e));
      } catch (JsonProcessingException e) {
        // It is rejected later, like a short line.
      }
    }
    if (end > 0) {
      events.add(line, event);
    }
  }

  private static void splitDocument(InputStream in, Sink events) throws IOException {
    Recorder text = new Recorder(new StrictReader(in, UTF_8), EventFraming::tooLarge);
    JsonParser parser = JsonPart.FACTORY.createParser(text);
    try (parser) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        long line = parser.currentTokenLocation().getLineNr();
        if (token == JsonToken.START_OBJECT) {
          long start = parser.currentLocation().getCharOffset() - 1;
          text.start(start);
          events.add(
              line,
              text.text(start, parser.skipChildren().currentLocation().getCharOffset())
                  .getBytes(UTF_8));
          text.stop();
        } else if (token != JsonToken.END_ARRAY
            && (token != JsonToken.START_ARRAY
                || parser.getParsingContext().getNestingDepth() > 1)) {
          throw Messages.refusal(BODY, line, "an event is a JSON object");
        }
      }
    } catch (JsonProcessingException e) {
      throw Messages.refusal(BODY, parser.currentLocation().getLineNr(), JsonPart.describe(e));
    } catch (DamagedInputException e) {
      throw Messages.refusal(BODY, parser.currentLocation().getLineNr(), "it is not text in UTF-8");
    }
  }

  private static TooLargeException tooLarge() {
    return new TooLargeException("An event takes at most " + Messages.ROW_LIMIT);
  }
}
