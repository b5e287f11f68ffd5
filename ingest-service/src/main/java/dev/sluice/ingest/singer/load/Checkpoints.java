package dev.sluice.ingest.singer.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.ingest.publish.Part;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Dataset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides where spans end, and reports each state once Postgres holds all that came before it. */
final class Checkpoints implements AutoCloseable {
  /**
   * A busy tap's span lasts as long as the run has so far, within these bounds. Each is then a
   * large share of its table, which is merged in for far less than its rows would cost one by one.
   */
  private static final long SHORTEST_SPAN_NANOS = Duration.ofSeconds(15).toNanos();

  private static final long LONGEST_SPAN_NANOS = Duration.ofMinutes(5).toNanos();

  private record Awaited(long span, String state) {}

  private final Courier courier;
  private final String stream;
  private final ZoneId zone;
  private final LoadRules rules;
  private final Consumer<String> echo;
  private final Map<String, Versions> versions = new HashMap<>();
  private final Deque<Awaited> awaited = new ArrayDeque<>();
  private @Nullable Outlet outlet;
  private Position start = Position.START;
  private Optional<String> state = Optional.empty();
  private boolean newState;
  private boolean changed;
  private boolean uncovered;
  private long rows;
  private final long startedAt = System.nanoTime();
  private long openedAt;

  Checkpoints(Courier courier, String stream, ZoneId zone, LoadRules rules, Consumer<String> echo) {
    this.courier = courier;
    this.stream = stream;
    this.zone = zone;
    this.rules = rules;
    this.echo = echo;
  }

  /** Lets spans hold rows of these datasets. None of them is in a span that is not committed. */
  void admit(List<Dataset> datasets) {
    if (outlet == null) {
      outlet = Outlet.open(courier, stream, datasets, zone);
      start = outlet.position().map(json -> Json.read(json, Position.class)).orElse(Position.START);
      return;
    }
    Datasets ledger = new Datasets(courier.session());
    // An open span would fall silent while a large table's state is rebuilt.
    if (datasets.stream()
        .flatMap(dataset -> ledger.find(dataset.name()).stream())
        .anyMatch(entry -> !entry.restored() && entry.lastBatch() > 0)) {
      end();
    }
    outlet.admit(datasets);
  }

  /** Returns the state that was stored before this run. */
  Optional<String> storedState() {
    return start.state();
  }

  Versions versions(Dataset dataset, boolean created) {
    return versions.computeIfAbsent(
        dataset.name(),
        name ->
            new Versions(
                created
                    ? Versions.Stored.EMPTY
                    : start.versions().getOrDefault(name, Versions.Stored.UNKNOWN)));
  }

  /** Returns a dataset's part of the open span. */
  Part part(Dataset dataset) {
    touch();
    rows++;
    return requireNonNull(outlet).part(dataset);
  }

  /**
   * Notes that a row without a key follows. A tap that resumes sends such rows again, so they are
   * committed with the state that covers them.
   */
  void beforeKeylessRow() {
    if (!uncovered && newState && requireNonNull(outlet).hasRoom()) {
      secure();
    }
    uncovered = true;
  }

  /** Ends the span if that is safe, before rows follow that may have to be given up. */
  void secure() {
    if (newState && mayEnd()) {
      end();
    }
  }

  void state(String json) {
    touch();
    state = Optional.of(json);
    newState = true;
    uncovered = false;
    tick(false);
  }

  /** Has to be called every few seconds. */
  void tick(boolean idle) {
    if (outlet == null) {
      if (idle) {
        end();
      }
      return;
    }
    long spanNanos =
        Math.min(Math.max(openedAt - startedAt, SHORTEST_SPAN_NANOS), LONGEST_SPAN_NANOS);
    boolean due =
        changed && (idle || rows >= rules.batchRows() || System.nanoTime() - openedAt > spanNanos);
    if (outlet.hasRoom() && due && mayEnd()) {
      end();
    }
    report();
  }

  /**
   * Tells whether the open span is neither in the middle of a new version, nor ahead of its state.
   */
  boolean mayEnd() {
    return !(uncovered && (rules.keepsState() || state.isPresent()))
        && versions.values().stream().noneMatch(Versions::isReplacing);
  }

  void end() {
    if (outlet == null) {
      state.filter(json -> newState).ifPresent(echo);
    } else if (changed) {
      if (newState) {
        awaited.add(new Awaited(outlet.openSpan(), state.orElseThrow()));
      }
      Map<String, Versions.Stored> stored = new TreeMap<>(start.versions());
      versions.forEach((dataset, known) -> stored.put(dataset, known.stored()));
      outlet.end(
          Json.write(
              new Position(
                  rules.keepsState() ? state.or(start::state) : Optional.empty(), stored)));
    }
    newState = false;
    changed = false;
    rows = 0;
  }

  /** Waits for the spans that have ended, and returns the counts of all. */
  Counts settle() {
    Counts counts = outlet == null ? Counts.NONE : outlet.settle();
    report();
    return counts;
  }

  /** Gives up the open span. */
  @Override
  public void close() {
    if (outlet != null) {
      outlet.close();
    }
  }

  private void touch() {
    if (!changed) {
      changed = true;
      openedAt = System.nanoTime();
    }
  }

  private void report() {
    while (!awaited.isEmpty() && awaited.element().span < requireNonNull(outlet).committedSpans()) {
      echo.accept(awaited.remove().state);
    }
  }
}
