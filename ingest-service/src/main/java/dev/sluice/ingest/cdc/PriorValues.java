package dev.sluice.ingest.cdc;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.type.CopyText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The large values of a table's rows, which the log leaves out even when a row moves to another
 * key. They are in Postgres, unless a span that is not committed yet has changed them.
 */
public final class PriorValues {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int CELL_OVERHEAD_BYTES = 64;

  /** The class of Postgres's errors for a key that is no value of its type, and so has no row. */
  private static final String BAD_DATA = "22";

  private final Session target;
  private final Dataset dataset;
  private final Map<List<@Nullable String>, List<@Nullable String>> uncommitted = new HashMap<>();
  private long bytes;

  public PriorValues(Session target, Dataset dataset) {
    this.target = target;
    this.dataset = dataset;
  }

  /** Notes a row's cells, as they are sent. */
  public void note(List<@Nullable String> key, List<@Nullable String> cells) {
    for (String cell : cells) {
      bytes += CELL_OVERHEAD_BYTES + (cell == null ? 0 : cell.length());
    }
    if (bytes > MAX_BYTES) {
      uncommitted.clear();
    } else {
      uncommitted.merge(key, cells, (earlier, later) -> fill(later, earlier));
    }
  }

  /**
   * Returns the cells with what a key held in place of those that are unchanged, if it is known.
   */
  public Optional<List<@Nullable String>> complete(
      List<@Nullable String> key, List<@Nullable String> cells) {
    if (bytes > MAX_BYTES) {
      return Optional.empty();
    }
    List<@Nullable String> known = fill(cells, uncommitted.getOrDefault(key, cells));
    return known.contains(Change.UNCHANGED)
        ? stored(key).map(row -> fill(known, row))
        : Optional.of(known);
  }

  /** Tells whether it is time to wait for Postgres, and then to {@link #forget}. */
  public boolean isCrowded() {
    return bytes > MAX_BYTES / 8;
  }

  /** Postgres holds all that has been noted. */
  public void forget() {
    uncommitted.clear();
    bytes = 0;
  }

  private Optional<List<@Nullable String>> stored(List<@Nullable String> key) {
    String condition =
        IntStream.range(0, key.size())
            .mapToObj(
                i ->
                    Names.quote(dataset.key().get(i))
                        + " = "
                        + Optional.ofNullable(key.get(i)).map(target::literal).orElse("NULL"))
            .collect(joining(" AND "));
    List<List<@Nullable String>> rows = new ArrayList<>();
    try {
      target.atomically(
          () -> {
            target.execute("SET LOCAL TimeZone = 'UTC'; SET LOCAL bytea_output = hex");
            target.copyOut(
                "COPY (SELECT %s FROM %s WHERE %s ORDER BY _valid_from DESC LIMIT 1) TO STDOUT"
                    .formatted(
                        dataset.columns().stream()
                            .map(column -> Names.quote(column.name()))
                            .collect(joining(", ")),
                        target.names().history(dataset.name()),
                        condition),
                line -> rows.add(CopyText.values(line, dataset.columns().size())));
          });
    } catch (PostgresException e) {
      if (!e.state().startsWith(BAD_DATA)) {
        throw e;
      }
    }
    return rows.stream().findFirst();
  }

  private static List<@Nullable String> fill(
      List<@Nullable String> cells, List<@Nullable String> earlier) {
    List<@Nullable String> filled = new ArrayList<>(cells);
    for (int i = 0; i < filled.size(); i++) {
      if (Change.UNCHANGED.equals(filled.get(i))) {
        filled.set(i, earlier.get(i));
      }
    }
    return filled;
  }
}
