package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.ingest.format.JsonPart.Members;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.type.BadValueException;
import dev.sluice.schemas.row.type.Conversion;
import dev.sluice.schemas.row.type.Converter;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a dataset's events: first their envelopes, and then their rows. It serves one thread. */
public final class EventSplitter {
  private static final int SHOWN_BYTES = 1 << 16;

  private final Dataset dataset;
  private final JsonSplitter rows;
  private final Exclusion exclusion;
  private final Converter times;
  private final CharsetDecoder decoder = UTF_8.newDecoder();

  public EventSplitter(Dataset dataset, ZoneId zone) {
    this.dataset = dataset;
    rows = new JsonSplitter("the event", ReadSettings.Format.JSONL, dataset);
    exclusion = new Exclusion(dataset.exclude());
    times =
        new Conversion(
                ColumnType.of(ColumnType.Kind.TIMESTAMPTZ),
                Optional.empty(),
                zone,
                false,
                false,
                false,
                100)
            .converter();
  }

  public Layout layout() {
    return rows.layout();
  }

  public Event read(byte[] value) {
    if (value.length > RawRowWriter.MAX_ROW_BYTES) {
      return Event.bad(
          new String(value, 0, SHOWN_BYTES, UTF_8),
          RejectCode.TOO_LARGE,
          "The event is larger than " + Messages.ROW_LIMIT);
    }
    return decode(value, this::read);
  }

  /** Returns an event, good or bad, without the fields that the dataset excludes. */
  public byte[] withoutExcluded(byte[] value) {
    return dataset.exclude().isEmpty()
        ? value
        : withoutExcluded(read(value).text()).getBytes(UTF_8);
  }

  /** Reads a Kafka record with no value, which deletes its key. */
  public Event readTombstone(byte @Nullable [] key) {
    if (key == null) {
      return Event.bad("", RejectCode.MALFORMED, "The record has neither a key nor a value");
    }
    return decode(key, text -> open("{\"op\": \"delete\", \"data\": " + keyAsRow(text) + "}"));
  }

  /** Reads an event that was rejected before. Of one that was too large, only a part is left. */
  public Event reread(Reject reject) {
    return reject.code() == RejectCode.TOO_LARGE
        ? Event.bad(reject.raw(), reject.code(), reject.message().replaceFirst(" \\([^(]*\\)$", ""))
        : read(reject.raw());
  }

  /** Writes exactly one row, and returns the event's fields that are no column. */
  public List<String> write(Event event, long line, RawRowWriter out) {
    String record = event.text().substring(event.from(), event.to());
    Optional<Event.Fault> fault = event.fault();
    if (fault.isEmpty()) {
      try {
        rows.write(line, record, event.members(), out);
        return event.others().isEmpty()
            ? rows.unused()
            : Stream.concat(event.others().stream(), rows.unused().stream()).toList();
      } catch (IOException | RefusedException e) {
        fault = Optional.of(new Event.Fault(RejectCode.MALFORMED, String.valueOf(e.getMessage())));
      }
    }
    out.begin(line);
    out.endUnreadable(fault.get().code(), fault.get().message(), withoutExcluded(record));
    return List.of();
  }

  private Event decode(byte[] bytes, Function<String, Event> reader) {
    // The lenient way is several times faster, and leaves a mark where it gives up.
    String text = new String(bytes, UTF_8);
    try {
      return reader.apply(
          text.indexOf('\uFFFD') < 0 ? text : decoder.decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      return Event.bad(
          "\\x" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, SHOWN_BYTES)),
          RejectCode.MALFORMED,
          "The record is not text in UTF-8; send events as JSON");
    }
  }

  private Event read(String text) {
    String json = text.startsWith("\uFEFF") ? text.substring(1) : text;
    if (json.equals(Exclusion.WITHHELD)) {
      return Event.bad(json, RejectCode.MALFORMED, "The event is not a JSON object in UTF-8");
    }
    Event event = dataset.envelope() && json.contains("\"op\"") ? open(json) : Event.bare(json);
    // The row loses its excluded fields when it is written, but the text around it is kept.
    return event.others().isEmpty() || dataset.exclude().isEmpty()
        ? event
        : open(withoutExcluded(json));
  }

  private String withoutExcluded(String event) {
    return exclusion.cutFromEvent(event, dataset.envelope());
  }

  private Event open(String text) {
    JsonPart op = null;
    JsonPart time = null;
    JsonPart id = null;
    Members members = null;
    int from = -1;
    int to = -1;
    List<String> others = new ArrayList<>(0);
    try (JsonParser parser = JsonPart.FACTORY.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Event.bare(text);
      }
      for (JsonToken token = parser.nextValue();
          token != JsonToken.END_OBJECT;
          token = parser.nextValue()) {
        switch (parser.currentName()) {
          case "op" -> op = new JsonPart(token, parser.getText());
          case "time" -> time = new JsonPart(token, parser.getText());
          case "id" -> id = new JsonPart(token, parser.getText());
          case "data" -> {
            from =
                token == JsonToken.START_OBJECT
                    ? (int) parser.currentLocation().getCharOffset() - 1
                    : -1;
            members = from < 0 ? null : Members.read(parser, text);
            to = (int) parser.currentLocation().getCharOffset();
          }
          default -> others.add(parser.currentName() + " (beside data)");
        }
        parser.skipChildren();
      }
      if (parser.nextToken() != null) {
        return Event.bad(
            text,
            RejectCode.MALFORMED,
            "More text follows the event; send one event in each record");
      }
    } catch (JsonProcessingException e) {
      return Event.bad(
          text, RejectCode.MALFORMED, "The event is not JSON: " + JsonPart.describe(e));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (op == null) {
      return Event.bare(text);
    }
    if (from < 0) {
      return Event.bad(
          text,
          RejectCode.MALFORMED,
          "An event with 'op' needs an object under 'data'. If 'op' is a field of the row, set 'envelope: false' on the dataset");
    }
    Instruction instruction =
        dataset
            .instructions()
            .getOrDefault(
                op.text(), Instruction.WORDS.get(op.text().strip().toLowerCase(Locale.ROOT)));
    if (instruction == null) {
      return Event.bad(
          text,
          RejectCode.INSTRUCTION,
          "The op " + Excerpt.of(op.text()) + " is none of insert, mutate, update, delete");
    }
    if (instruction != Instruction.INSERT && dataset.key().isEmpty()) {
      return Event.bad(
          text,
          RejectCode.INSTRUCTION,
          "The mode append takes only the op insert, since it has no key to find a row by");
    }
    if (id != null && id.token().isStructStart()) {
      return Event.bad(text, RejectCode.MALFORMED, "The event's 'id' is neither text nor a number");
    }
    try {
      // An empty id would make every later event that has one look like a resend.
      return new Event(
          text,
          from,
          to,
          members,
          Optional.of(instruction),
          time == null || time.isNull() ? Micros.NEVER : micros(time),
          Optional.ofNullable(id)
              .filter(given -> !given.isNull() && !given.text().isBlank())
              .map(JsonPart::text),
          others,
          Optional.empty());
    } catch (BadValueException e) {
      return Event.bad(
          text,
          RejectCode.TYPE,
          "Cannot read %s as the event's 'time': %s"
              .formatted(Excerpt.of(requireNonNull(time).text()), e.getMessage()));
    }
  }

  private long micros(JsonPart time) {
    byte[] text = time.text().strip().getBytes(UTF_8);
    ByteWriter canonical = new ByteWriter();
    if (time.token() == JsonToken.VALUE_STRING && text.length > 0) {
      times.convert(text, 0, text.length, canonical);
      long micros = Timestamps.parseUtc(canonical.array(), 0, canonical.size());
      if (micros != Micros.ALWAYS && micros != Micros.NEVER) {
        return micros;
      }
    }
    throw new BadValueException("write it as text, such as 2026-03-01T09:30:00Z");
  }

  /** A record's key is a JSON object of the key's fields, or the value of the only one. */
  private String keyAsRow(String key) {
    if (key.stripLeading().startsWith("{") || dataset.key().size() != 1) {
      return key;
    }
    String column = dataset.key().get(0);
    String field =
        Wanted.by(dataset).stream()
            .filter(one -> one.name().equals(column))
            .findFirst()
            .orElseThrow()
            .fields()
            .get(0);
    boolean quoted = key.length() > 1 && key.startsWith("\"") && key.endsWith("\"");
    return "{" + Json.write(field) + ": " + (quoted ? key : Json.write(key)) + "}";
  }
}
