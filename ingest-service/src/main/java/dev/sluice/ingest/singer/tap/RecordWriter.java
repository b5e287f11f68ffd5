package dev.sluice.ingest.singer.tap;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.schemas.codec.ByteWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** Writes one stream's RECORD messages from Postgres's text, with no objects on the way. */
final class RecordWriter {
  private static final byte[] NULL = "null".getBytes(US_ASCII);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

  private final TapOutput output;
  private final long version;
  private final byte[] opening;
  private final byte[][] names;
  private final Encoding[] encodings;
  private final boolean[] arrays;
  private byte[] closing = {};
  private ByteWriter line = new ByteWriter();
  private boolean empty;

  RecordWriter(TapOutput output, Selection selection, long version) {
    List<SourceColumn> columns = selection.columns();
    this.output = output;
    this.version = version;
    opening =
        ("{\"type\":\"RECORD\",\"stream\":"
                + TextNode.valueOf(selection.stream())
                + ",\"record\":{")
            .getBytes(UTF_8);
    names =
        columns.stream()
            .map(column -> (TextNode.valueOf(column.name()) + ":").getBytes(UTF_8))
            .toArray(byte[][]::new);
    encodings =
        columns.stream().map(column -> column.encoding().orElseThrow()).toArray(Encoding[]::new);
    arrays = new boolean[columns.size()];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = columns.get(i).array();
    }
    extractedAt(Instant.now());
  }

  /** Dates the records that follow. */
  void extractedAt(Instant time) {
    closing =
        "},\"version\":%d,\"time_extracted\":\"%s\"}\n"
            .formatted(version, TIME.format(time))
            .getBytes(US_ASCII);
  }

  void begin() {
    line = output.line().put(opening);
    empty = true;
  }

  void value(int column, byte[] text, int from, int to) {
    name(column);
    if (arrays[column]) {
      encodings[column].writeArray(text, from, to, line);
    } else {
      encodings[column].write(text, from, to, line);
    }
  }

  void nothing(int column) {
    name(column);
    line.put(NULL);
  }

  void end() {
    line.put(closing);
  }

  private void name(int column) {
    if (!empty) {
      line.put(',');
    }
    empty = false;
    line.put(names[column]);
  }
}
