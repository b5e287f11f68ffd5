package dev.sluice.ingest.singer.tap;

import dev.sluice.ingest.cdc.engine.Change;
import org.jspecify.annotations.Nullable;
import dev.sluice.schemas.project.Micros;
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
  private final boolean withPosition;
private long extractedAt;
private String time = "";
private byte[] closing = {};
  private ByteWriter line = new ByteWriter();
  private boolean empty;

  RecordWriter(TapOutput output, Selection selection, long version) {
    List<SourceColumn> columns = selection.columns();
    this.output = output;
    this.version = version;
withPosition = selection.withPosition();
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
    extractedAt(Micros.of(Instant.now()));
  }

  /** Dates the records that follow. */
  void extractedAt(long micros) {
if (micros != extractedAt) {
extractedAt = micros;
time = '"' + TIME.format(Micros.toInstant(micros)) + '"';
closing = ("},\"version\":" + version + ",\"time_extracted\":" + time + "}\n").getBytes(US_ASCII);
}
}

/** Begins a record with its cells, leaving out those that are unchanged. */
void begin(List<@Nullable String> cells) {
begin();
for (int column = 0; column < cells.size(); column++) {
String cell = cells.get(column);
if (cell == null) {
nothing(column);
} else if (!cell.equals(Change.UNCHANGED)) {
byte[] text = cell.getBytes(UTF_8);
value(column, text, 0, text.length);
}
}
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

  /** Ends a record that comes from the log, after a position there. */
void endChange(boolean deleted, long position) {
line.put(empty ? "" : ",").put("\"_sdc_deleted_at\":").put(deleted ? time : "null");
if (withPosition) {
line.put(",\"_sdc_lsn\":\"" + position + '"');
}
end();
}

private void name(int column) {
    if (!empty) {
      line.put(',');
    }
    empty = false;
    line.put(names[column]);
  }
}
