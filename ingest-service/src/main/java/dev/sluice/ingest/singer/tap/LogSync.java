package dev.sluice.ingest.singer.tap;

import static java.util.Objects.requireNonNull;

import dev.sluice.ingest.cdc.SourceDatabase;
import dev.sluice.ingest.cdc.SourceDatabase.Snapshot;
import dev.sluice.ingest.cdc.SourceTable;
import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.cdc.engine.Engine;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings the LOG_BASED streams of one database up to one point of its log. The database gives up
 * only the log before the position that came back in the state.
 */
final class LogSync implements AutoCloseable {
  private static final int CHANGES_BETWEEN_STATES = 10_000;
  private static final Duration POLL = Duration.ofMillis(100);

  private final SourceDatabase source;
  private final TapOutput output;
  private final Consumer<String> notes;
  private final Map<List<String>, LoggedStream> streams = new LinkedHashMap<>();
  private @Nullable Snapshot snapshot;
  private long position;
  private long changes;

  LogSync(SourceDatabase source, TapOutput output, Consumer<String> notes) {
    this.source = source;
    this.output = output;
    this.notes = notes;
  }

  void sync(List<Selection> selections) {
    source.capture();
    for (SourceTable table : source.tables()) {
      for (Selection selection : selections) {
        if (selection.table().schema().equals(table.schema())
            && selection.table().name().equals(table.name())) {
          streams.put(List.of(table.schema(), table.name()), new LoggedStream(selection, table, output));
        }
      }
    }
    Optional<Long> start = all().stream().flatMap(stream -> stream.position().stream()).min(Long::compare);
    if (start.isPresent() && source.resumeAt(start.get())) {
      position = start.get();
      follow();
      advance();
    } else {
      if (start.isPresent()) {
        notes.accept("The log is lost or has moved on past this state, so its tables are sent whole");
      }
      all().forEach(LoggedStream::startOver);
      snapshot = source.startOver();
    }
    due().forEach(stream -> stream.copy(requireNonNull(snapshot)));
    all().forEach(stream -> notes.accept("%s: %,d rows".formatted(stream.selection.id(), stream.rows())));
  }

  @Override
  public void close() {
    if (snapshot != null) {
      snapshot.close();
    }
  }

  /** Reads up to the present, and if a table has to be sent whole, on to its snapshot. */
  private void follow() {
    long present = source.mark();
    try (Engine engine = source.follow()) {
      while (true) {
        for (Change change : engine.poll(POLL)) {
          if (change instanceof Change.Begin begin && snapshot != null && !snapshot.holds(begin)) {
            position = snapshot.position();
            return;
          }
          take(change);
          if (snapshot == null && position >= present) {
            if (due().isEmpty()) {
              return;
            }
            snapshot = source.snapshot();
            source.mark();
          }
        }
      }
    }
  }

  private void take(Change change) {
    if (change instanceof Change.Row row) {
      stream(row.shape().schema(), row.shape().table()).ifPresent(stream -> stream.send(row, position));
      changes++;
    } else if (change instanceof Change.Truncate truncate) {
      stream(truncate.schema(), truncate.table()).ifPresent(LoggedStream::startOver);
    } else if (change instanceof Change.Commit commit) {
      position = source.position(commit);
      if (changes >= CHANGES_BETWEEN_STATES) {
        advance();
      }
    }
  }

  private void advance() {
    all().forEach(stream -> stream.advance(position));
    output.syncing(Optional.empty());
    changes = 0;
  }

  private Optional<LoggedStream> stream(String schema, String table) {
    return Optional.ofNullable(streams.get(List.of(schema, table)));
  }

  private List<LoggedStream> due() {
    return all().stream().filter(stream -> stream.position().isEmpty()).toList();
  }

  private Collection<LoggedStream> all() {
    return streams.values();
  }
}
