package dev.sluice.builder.mart;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.builder.mart.plan.Catalog;
import dev.sluice.builder.mart.plan.Lookup;
import dev.sluice.builder.mart.plan.Plan;
import dev.sluice.builder.mart.plan.Stage;
import dev.sluice.builder.mart.plan.Types;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the indexes that maintenance needs, and drops them when it no longer does. An empty table
 * gets none, so that its first load is not slowed. Neither waits for a table that is in use.
 */
final class Indexes {
  private static final Logger LOG = LoggerFactory.getLogger(Indexes.class);
  private static final String PREFIX = "sluice_lookup_";
  private static final long QUICKLY_SCANNED_BYTES = 256 << 10;

  /** Whether a table has the index, or one of the user's that will do, and its size. */
  private static final String SURVEY =
      """
      SELECT EXISTS (
          SELECT FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am am ON am.oid = relam
          LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
          WHERE indrelid = id AND (relname = ? OR NOT starts_with(relname, ?) AND quote_ident(attname) = ?
            AND amname = 'btree' AND indisvalid AND indpred IS NULL AND indcollation[0] = attcollation)),
        coalesce((SELECT sum(pg_relation_size(relid)) FROM pg_partition_tree(id)), pg_relation_size(id))
      FROM to_regclass(?) id""";

  private static final String MADE =
      """
      SELECT relname, indexrelid::regclass::text FROM pg_index JOIN pg_class c ON c.oid = indexrelid
      WHERE relnamespace IN (to_regnamespace(?), to_regnamespace(?)) AND relname ~ ('^' || ? || '[0-9a-f]{32}$')
        AND (? = '' OR indrelid = to_regclass(?))""";

  private final Session session;

  /** How far the indexes are there, from best to worst. */
  enum Supply {
    COMPLETE,
    /** Only tables that are quickly scanned lack theirs. */
    POSTPONED,
    /** A larger table lacks one, and is being written. */
    BLOCKED
  }

  private record Index(String table, String method, String key) {
    static Index of(Lookup lookup) {
      // A B-tree refuses a long text, and with it the delivery.
      return new Index(
          lookup.table(), lookup.type().equals("text") ? "spgist" : "btree", lookup.column());
    }

    String name() {
      return PREFIX + Names.digest((table + method + key).replace("\"", ""));
    }
  }

  private record Survey(boolean indexed, long bytes) {}

  private record Made(String name, String qualified) {}

  Indexes(Session session) {
    this.session = session;
  }

  /** Returns the expression by which a row of a mart or of a subquery's table is found. */
  static String rowHash(Catalog.Table table) {
    return table.columns().stream()
        .filter(column -> Types.isHashable(column.type()))
        .map(Catalog.Column::name)
        .collect(joining(", ", "hash_record(ROW(", "))"));
  }

  /** Makes the indexes that every change of a mart may need. */
  Supply provide(Mart mart) {
    return wanted(mart)
        .map(this::provide)
        .reduce(Supply.COMPLETE, (a, b) -> Collections.max(List.of(a, b)));
  }

  void provide(List<Lookup> lookups) {
    lookups.forEach(lookup -> provide(Index.of(lookup)));
  }

  /** Drops the indexes that none of the marts needs. No transaction is open. */
  void dropAllBut(Collection<Mart> marts) {
    Stream<Index> rare =
        marts.stream()
            .flatMap(mart -> mart.stages().stream())
            .flatMap(stage -> stage.plan().rareLookups().stream())
            .map(Index::of);
    Set<String> wanted =
        Stream.concat(marts.stream().flatMap(this::wanted), rare).map(Index::name).collect(toSet());
    made("").stream()
        .filter(index -> !wanted.contains(index.name()))
        .forEach(
            index -> attempt("SET LOCAL lock_timeout = '200ms'; DROP INDEX " + index.qualified()));
  }

  void dropFrom(String table) {
    made(table).forEach(index -> session.execute("DROP INDEX " + index.qualified()));
  }

  private Supply provide(Index index) {
    Survey table =
        session
            .first(
                SURVEY,
                row -> new Survey(row.getBoolean(1), row.getLong(2)),
                index.name(),
                PREFIX,
                index.key(),
                index.table())
            .orElseThrow();
    String create =
        "LOCK TABLE %s IN SHARE MODE NOWAIT; CREATE INDEX %s ON %1$s USING %s (%s)"
            .formatted(index.table(), index.name(), index.method(), index.key());
    if (table.indexed() || (table.bytes() > 0 && attempt(create))) {
      return Supply.COMPLETE;
    }
    return table.bytes() <= QUICKLY_SCANNED_BYTES ? Supply.POSTPONED : Supply.BLOCKED;
  }

  /** Returns Sluice's indexes on a table, or on any. */
  private List<Made> made(String table) {
    Names names = session.names();
    return session.query(
        MADE,
        row -> new Made(row.getString(1), row.getString(2)),
        Names.quote(names.project()),
        Names.quote(names.metaSchema()),
        PREFIX,
        table,
        table);
  }

  private Stream<Index> wanted(Mart mart) {
    List<Index> indexes = new ArrayList<>();
    for (Stage stage : mart.stages()) {
      Catalog.Table table = mart.table(session.names(), stage);
      indexes.add(new Index(table.sql(), "btree", rowHash(table)));
      String state = new Workings(session, mart.name()).state(stage.number());
      stage
          .plan()
          .state(state)
          .ifPresent(kept -> indexes.add(new Index(state, "btree", Plan.GROUP)));
      stage.plan().lookups().forEach(lookup -> indexes.add(Index.of(lookup)));
    }
    return indexes.stream().distinct();
  }

  private boolean attempt(String statements) {
    try {
      session.atomically(() -> session.execute(statements));
      return true;
    } catch (PostgresException e) {
      if (e.disconnected()) {
        throw e;
      }
      LOG.debug("Left for later: {}: {}", statements, e.getMessage());
      return false;
    }
  }
}
