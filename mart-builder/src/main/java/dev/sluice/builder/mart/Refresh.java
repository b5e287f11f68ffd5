package dev.sluice.builder.mart;

import dev.sluice.builder.table.Ownership;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.MartQuery;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One pass over the marts in dependency order, in a transaction that holds the marts' lock. */
final class Refresh {
  /** Autovacuum cannot see rows that this transaction wrote, and comes too late for the others. */
  private static final String LACKING_STATISTICS =
      """
      SELECT relation FROM unnest(?::text[]) relation JOIN pg_class c ON c.oid = to_regclass(relation)
      JOIN pg_namespace n ON n.oid = relnamespace,
      LATERAL (SELECT pg_relation_size(c.oid) / current_setting('block_size')::int AS pages) size
      WHERE EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND starts_with(conname, ?))
        AND pages > 0
        AND (pages > 2 * relpages::bigint
             OR NOT EXISTS (SELECT FROM pg_stats WHERE schemaname = nspname AND tablename = relname))""";

  private final Session session;
  private final MartLedger ledger;
  private final Set<String> changed;
  private final Map<String, String> staleCauses = new HashMap<>();

  Refresh(Session session, Set<String> changedDatasets) {
    this.session = session;
    this.ledger = new MartLedger(session);
    this.changed = new HashSet<>(changedDatasets);
  }

  /** Recomputes a mart if it is due or an input has changed. Its inputs have been visited. */
  void visit(Mart mart, boolean due) {
    String name = mart.name();
    List<String> inputs = mart.analysis().inputs();
    if (!due && Collections.disjoint(inputs, changed)) {
      mart.staleCause().ifPresent(cause -> staleCauses.put(name, cause));
      return;
    }
    record(mart, staleInput(mart).or(() -> recompute(mart)));
  }

  private Optional<String> staleInput(Mart mart) {
    return mart.analysis().inputs().stream()
        .filter(staleCauses::containsKey)
        .findFirst()
        .map(input -> "it reads the stale mart " + input + ": " + staleCauses.get(input));
  }

  private void record(Mart mart, Optional<String> cause) {
    String name = mart.name();
    if (cause.isPresent()) {
      staleCauses.put(name, cause.get());
      ledger.markStale(name, cause.get());
    } else {
      ledger.markFresh(name);
    }
    if (!cause.equals(mart.staleCause())) {
      changed.add(name);
    }
  }

  /** Notes that a mart has been filled by other means. */
  void rebuilt(Mart mart) {
    changed.add(mart.name());
    record(mart, staleInput(mart));
  }

  Optional<String> staleCause(String mart) {
    return Optional.ofNullable(staleCauses.get(mart));
  }

  void gatherStatistics(Mart mart) {
    session
        .query(
            LACKING_STATISTICS,
            row -> row.getString(1),
            mart.analysis().relations().toArray(String[]::new),
            Ownership.PREFIX)
        .forEach(table -> session.execute("ANALYZE (SKIP_LOCKED) " + table));
  }

  /** Returns the cause if it fails. */
  private Optional<String> recompute(Mart mart) {
    try {
      boolean written =
          QuerySettings.within(
              session,
              mart.timeZone(),
              () -> {
                requireFit(session, mart);
                gatherStatistics(mart);
                return new Recompute(session, mart).write();
              });
      if (written) {
        changed.add(mart.name());
      }
      return Optional.empty();
    } catch (PostgresException e) {
      if (!e.refused()) {
        throw e;
      }
      return Optional.of(e.getMessage());
    } catch (ConfigurationException e) {
      return Optional.of(e.getMessage());
    }
  }

  /**
   * Keeps rows from being cast to fit old columns, or written to a table that took the mart's name.
   */
  static void requireFit(Session session, Mart mart) {
    if (!mart.outdated()) {
      return;
    }
    MartTable table = new MartTable(session, mart.name());
    List<TableColumn> columns =
        new Analyzer(session, List.of(), List.of())
            .analyze(new QueryText(new MartQuery(mart.name(), mart.query())))
            .columns();
    if (!table.exists() || !table.has(columns) || !columns.equals(mart.analysis().columns())) {
      throw new ConfigurationException(
          "its table no longer has the columns of its query; 'sluice run' rebuilds it");
    }
  }
}
