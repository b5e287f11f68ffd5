package dev.sluice.ingest.singer.tap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.Optional;

/** Sends a table's rows as {@code COPY} yields them: all, or those from a bookmark on. */
final class TableCopy {
  private static final int ROWS_BETWEEN_STATES = 10_000;
  private static final String KEY_VALUE = "replication_key_value";

  private final Session session;
  private final Selection selection;
  private final TapOutput output;
  private final ObjectNode bookmark;
  private final int keyColumn;
  private final ByteWriter unescaped = new ByteWriter();
  private final ByteWriter lastKey = new ByteWriter();
  private boolean keyMoved;
  private long rows;

  TableCopy(Session session, Selection selection, TapOutput output) {
    this.session = session;
    this.selection = selection;
    this.output = output;
    this.bookmark = output.bookmark(selection);
    this.keyColumn =
        selection
            .replicationKey()
            .map(selection.columns().stream().map(SourceColumn::name).toList()::indexOf)
            .orElse(-1);
  }

  /** Sends every row, and returns their number. */
long whole() {
output.replace(selection, version -> copy("", version));
return rows;
  }

  /** Sends the rows whose replication key is at least the bookmark's, and returns their number. */
  long increment() {
    long version = bookmark.path("version").asLong(System.currentTimeMillis());
    output.begin(selection, version);
    output.activate(selection, version);
    String key = Names.quote(selection.replicationKey().orElseThrow());
    // Rows without a key come first, or a run that resumes would never see them.
    copy(
        bookmark.hasNonNull(KEY_VALUE)
            ? "WHERE %s >= %s ORDER BY %1$s"
                .formatted(key, session.literal(bookmark.get(KEY_VALUE).asText()))
            : "ORDER BY " + key + " NULLS FIRST",
        version);
    moveBookmark();
    return rows;
  }

  private void copy(String clauses, long version) {
    RecordWriter records = new RecordWriter(output, selection, version);
    session.copyOut(
        "COPY (SELECT %s FROM %s %s) TO STDOUT"
            .formatted(
                selection.columns().stream()
                    .map(column -> Names.quote(column.name()))
                    .collect(joining(", ")),
                selection.table().quoted(),
                clauses),
        line -> {
          send(line, records);
          if (++rows % ROWS_BETWEEN_STATES == 0 && keyMoved) {
            moveBookmark();
            output.state();
          }
        });
  }

  private void send(byte[] line, RecordWriter records) {
    records.begin();
    for (int column = 0, from = 0; from < line.length; column++) {
      int to = from;
      boolean escaped = false;
      for (; line[to] != '\t' && line[to] != '\n'; to++) {
        escaped |= line[to] == '\\';
      }
      if (!escaped) {
        value(records, column, line, from, to);
      } else if (line[from] == '\\' && line[from + 1] == 'N') {
        records.nothing(column);
      } else {
        unescape(line, from, to);
        value(records, column, unescaped.array(), 0, unescaped.size());
      }
      from = to + 1;
    }
    records.end();
  }

  private void value(RecordWriter records, int column, byte[] text, int from, int to) {
    records.value(column, text, from, to);
    if (column == keyColumn && !isBeyondAll(text, to)) {
      lastKey.truncate(0);
      lastKey.put(text, from, to);
      keyMoved = true;
    }
  }

  /** A bookmark at infinity or NaN would hide every later row. */
  private boolean isBeyondAll(byte[] text, int to) {
    return keyEncoding() != Encoding.TEXT && (text[to - 1] == 'y' || text[to - 1] == 'N');
  }

  private Encoding keyEncoding() {
    SourceColumn key = selection.columns().get(keyColumn);
    return key.array() ? Encoding.TEXT : key.encoding().orElseThrow();
  }

  private void moveBookmark() {
    if (keyMoved) {
      ByteWriter json = new ByteWriter();
      keyEncoding().write(lastKey.array(), 0, lastKey.size(), json);
      bookmark.set(KEY_VALUE, SingerJson.tree(new String(json.toArray(), UTF_8)));
    }
  }

  private void unescape(byte[] line, int from, int to) {
    unescaped.truncate(0);
    int at = from;
    while (at < to) {
      byte b = line[at++];
      int named = b == '\\' ? "bfnrtv\\".indexOf(line[at++]) : -1;
      unescaped.put(named < 0 ? b : "\b\f\n\r\t\013\\".charAt(named));
    }
  }
}
