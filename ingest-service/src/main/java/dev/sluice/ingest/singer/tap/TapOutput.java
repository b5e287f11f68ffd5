package dev.sluice.ingest.singer.tap;

import java.util.function.LongConsumer;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.RefusedException;
import java.io.PrintWriter;
import java.util.Optional;

/** The tap's stdout, and the state that it reports there. */
final class TapOutput {
  private static final int BLOCK_BYTES = 1 << 16;

  private final PrintWriter out;
  private final ObjectNode state;
  private final ByteWriter block = new ByteWriter(2 * BLOCK_BYTES);

  TapOutput(PrintWriter out, ObjectNode state) {
    this.out = out;
    this.state = state;
  }

  /** Returns a stream's bookmark. Changes to it go out with the next state. */
  ObjectNode bookmark(Selection selection) {
    return state.withObjectProperty("bookmarks").withObjectProperty(selection.id());
  }

  /** Starts the stream over if it is now synced in another way. */
  void adopt(Selection selection) {
    ObjectNode bookmark = bookmark(selection);
    String method = selection.method().name();
    String key = selection.replicationKey().orElse("");
    if (!bookmark.path("last_replication_method").asText(method).equals(method)
        || !bookmark.path("replication_key").asText(key).equals(key)) {
      bookmark.removeAll();
    }
    bookmark.put("last_replication_method", method);
    selection.replicationKey().ifPresent(column -> bookmark.put("replication_key", column));
  }

  boolean wasInterruptedIn(Selection selection) {
    return state.path("currently_syncing").asText().equals(selection.id());
  }

  void syncing(Optional<Selection> selection) {
    state.put("currently_syncing", selection.map(Selection::id).orElse(null));
    state();
  }

  void state() {
    send(SingerJson.object().put("type", "STATE").set("value", state));
    flush();
  }

  /** Opens a stream's part of the output. */
void begin(Selection selection, long version) {
send(selection.schemaMessage());
bookmark(selection).put("version", version);
syncing(Optional.of(selection));
}

/** Has every row sent under a new version. A copy that was interrupted starts over, since no order of a table tells what has changed in the meantime. */
void replace(Selection selection, LongConsumer rows) {
ObjectNode bookmark = bookmark(selection);
boolean first = !bookmark.hasNonNull("version");
long version = Math.max(System.currentTimeMillis(), bookmark.path("version").asLong() + 1);
begin(selection, version);
if (first) {
activate(selection, version);
}
rows.accept(version);
activate(selection, version);
bookmark.putNull("xmin");
}

void activate(Selection selection, long version) {
    send(
        SingerJson.object()
            .put("type", "ACTIVATE_VERSION")
            .put("stream", selection.stream())
            .put("version", version));
  }

  void send(JsonNode message) {
    line().put(message.toString()).put('\n');
  }

  /** Returns the buffer to which the caller appends one whole line. */
  ByteWriter line() {
    if (block.size() >= BLOCK_BYTES) {
      flush();
    }
    return block;
  }

  private void flush() {
    out.write(new String(block.array(), 0, block.size(), UTF_8));
    block.truncate(0);
    if (out.checkError()) {
      throw new RefusedException("Cannot write to stdout: the target has stopped reading");
    }
  }
}
