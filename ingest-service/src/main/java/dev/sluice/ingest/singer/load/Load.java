package dev.sluice.ingest.singer.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.singer.protocol.Message;
import dev.sluice.ingest.singer.protocol.MessageReader;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.ingest.singer.table.RecordCells;
import dev.sluice.ingest.singer.table.Stamps;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.InputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Takes one run of a tap into Postgres. Closing it gives up what has not been committed. */
public final class Load implements AutoCloseable {
  private static final long TICK_NANOS = Duration.ofMillis(250).toNanos();

  private final LoadRules rules;
  private final Consumer<String> notes;
  private final Checkpoints checkpoints;
  private final TableSetup setup;
  private final Stamps stamps;
  private final Map<String, StreamLoad> streams = new LinkedHashMap<>();
  private final Set<StreamLoad> undeclared = new LinkedHashSet<>();
  private boolean syncing;
  private boolean rowsAfterState;
  private long records;
  private long invalid;
  private long tickedAt = System.nanoTime();

  /**
   * Prepares a run.
   *
   * @param source names the datasets' source, and the stream of spans
   * @param echo takes each state once Postgres holds all that came before it
   */
  public Load(
      Courier courier,
      Declarer declarer,
      String source,
      ZoneId zone,
      LoadRules rules,
      Consumer<String> echo,
      Consumer<String> notes) {
    this.rules = rules;
    this.notes = notes;
    checkpoints = new Checkpoints(courier, source, zone, rules, echo);
    setup =
        new TableSetup(
            courier.session(), source, rules.style().flavor(), declarer, checkpoints, notes);
    stamps = new Stamps(rules.style().flavor());
  }

  /**
   * Takes over from earlier runs, given some of their datasets, and returns the state that they
   * left.
   */
  public Optional<String> resume(List<Dataset> datasets) {
    if (!datasets.isEmpty()) {
      checkpoints.admit(datasets);
    }
    return checkpoints.storedState();
  }

  /**
   * Reads a tap's output to its end.
   *
   * @param meanwhile is run several times a second, and may throw to stop the reading
   */
  public void read(String name, InputStream in, Runnable meanwhile) {
    try (MessageReader messages =
        new MessageReader(name, new PatientInput(in, idle -> tick(idle, meanwhile)), notes)) {
      for (Optional<Message> next = messages.next(); next.isPresent(); next = messages.next()) {
        take(next.get(), messages);
        if (records % 1024 == 1) {
          tick(false, meanwhile); // The rows of a BATCH come without input.
        }
      }
    }
  }

  /**
   * Commits all that was read, and waits for it.
   *
   * @param succeeded whether the tap is known to have finished; else its messages have to show that
   */
  public Counts finish(boolean succeeded) {
    declare();
    for (StreamLoad stream : streams.values()) {
      boolean withRows = stream.awaitsActivation(true);
      if (!withRows && !stream.awaitsActivation(false)) {
        continue;
      }
      if (succeeded || !(syncing || (withRows && rowsAfterState))) {
        stream.activateAnnounced();
      } else {
        notes.accept(
            stream.stream
                + ": no rows are deleted, since the tap seems to have stopped in the middle of a version");
      }
    }
    checkpoints.end();
    return settle();
  }

  /** After a failure: commits what a next run can safely build on, and waits for it. */
  public Counts salvage() {
    if (checkpoints.mayEnd()) {
      checkpoints.end();
    }
    checkpoints.close();
    return settle();
  }

  /** Has to be called every few seconds between the end of the input and {@link #finish}. */
  public void keepAlive(Runnable meanwhile) {
    tick(false, meanwhile);
  }

  public long records() {
    return records;
  }

  @Override
  public void close() {
    checkpoints.close();
  }

  private Counts settle() {
    Counts counts = checkpoints.settle();
    streams.values().forEach(stream -> stream.notes().forEach(notes));
    return counts;
  }

  private void tick(boolean idle, Runnable meanwhile) {
    if (idle || System.nanoTime() - tickedAt > TICK_NANOS) {
      meanwhile.run();
      checkpoints.tick(idle);
      tickedAt = System.nanoTime();
    }
  }

  private void take(Message message, MessageReader messages) {
    if (message instanceof Message.Row row) {
      row(row, messages);
    } else if (message instanceof Message.Schema schema) {
      StreamLoad stream = stream(schema.stream());
      if (stream.describe(schema) && rules.emptyTables()) {
        undeclared.add(stream);
      }
    } else if (message instanceof Message.State state) {
      state(state.json());
    } else if (message instanceof Message.ActivateVersion activation
        && rules.activation() != LoadRules.Activation.IGNORED) {
      activate(stream(activation.stream()), activation.version());
    }
  }

  private void row(Message.Row row, MessageReader messages) {
    StreamLoad stream = stream(row.stream());
    Optional<RecordCells> record = stream.take(row);
    while (record.isEmpty()) {
      undeclared.add(stream);
      declare();
      record = stream.take(row);
    }
    Optional<String> fault = record.get().fault(rules.validate());
    if (fault.isPresent() && ++invalid > rules.toleratedRecords()) {
      throw messages.refusal(
          "a record of the stream " + Excerpt.of(row.stream()) + " " + fault.get());
    }
    stream.write(row, record.get(), messages.line());
    records++;
    rowsAfterState = true;
  }

  private void activate(StreamLoad stream, long version) {
    boolean lacksColumn = stream.needVersions();
    if (lacksColumn && (stream.hasTable() || setup.exists(stream.stream))) {
      undeclared.add(stream);
      declare();
    }
    if (!stream.offer(version)) {
      notes.accept(
          "%s: the version %d is not activated, since the table has a later one"
              .formatted(stream.stream, version));
    }
  }

  private void state(String json) {
    JsonNode current =
        json.contains("currently_syncing")
            ? SingerJson.tree(json).path("currently_syncing")
            : SingerJson.object();
    if (syncing && current.isNull()) {
      streams.values().stream()
          .filter(stream -> stream.awaitsActivation(true))
          .forEach(StreamLoad::activateAnnounced);
    }
    syncing = current.isTextual();
    rowsAfterState = false;
    checkpoints.state(json);
  }

  private void declare() {
    if (!undeclared.isEmpty()) {
      setup.declare(undeclared);
      undeclared.clear();
    }
  }

  private StreamLoad stream(String name) {
    StreamLoad stream = streams.get(name);
    if (stream == null) {
      stream = new StreamLoad(name, rules, checkpoints, stamps);
      streams.put(name, stream);
    }
    return stream;
  }
}
