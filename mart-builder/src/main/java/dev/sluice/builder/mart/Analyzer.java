package dev.sluice.builder.mart;

import static java.util.stream.Collectors.toMap;

import dev.sluice.builder.table.Ownership;
import dev.sluice.builder.table.TableColumn;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Has Postgres analyse a query, as a temporary view. The query does not run. */
final class Analyzer {
  private static final String VIEW = "pg_temp.sluice_analysis";

  /** Follows views and Sluice's functions to all that the analysed view uses. */
  private static final String USED =
      """
      WITH RECURSIVE as_of AS (
        SELECT p.oid, to_regclass(format('%s.%I', pronamespace::regnamespace, relname || '_history'))::oid AS history
        FROM pg_proc p JOIN pg_class c ON reltype = prorettype
        WHERE p.proname = relname || '_as_of' AND starts_with(prosrc, '/* ' || ?)),
      used (class, id) AS (
        SELECT 'pg_class'::regclass::oid, ?::regclass::oid
        UNION
        SELECT next.* FROM used, LATERAL (
          SELECT refclassid, refobjid
          FROM pg_class c JOIN pg_rewrite r ON ev_class = c.oid AND rulename = '_RETURN'
          JOIN pg_depend ON (classid, objid) = (r.tableoid, r.oid)
          WHERE (c.tableoid, c.oid) = (class, id) AND relkind = 'v'
          UNION ALL
          SELECT 'pg_class'::regclass::oid, history FROM as_of WHERE (class, id) = ('pg_proc'::regclass, oid)) next)
      """;

  private static final String RELATIONS =
      USED
          + """
          SELECT format('%s.%I', relnamespace::regnamespace, relname), relname, relkind = 'v',
                 (SELECT min(conname::text) FROM pg_constraint WHERE conrelid = c.oid AND starts_with(conname, ?)),
                 relnamespace IN (to_regnamespace(?), pg_my_temp_schema())
          FROM used JOIN pg_class c ON (c.tableoid, c.oid) = (class, id)
          WHERE c.oid <> ?::regclass ORDER BY 1""";

  /**
   * Built-in functions that are not immutable only since they follow settings which Sluice fixes.
   * So it is with those on times with a zone.
   */
  private static final String FORMATTING =
      "^(to_(char|date|number|json|jsonb|tsvector)|concat|concat_ws|format|array_to_string|(array|row)_to_json|jsonb?_(build|agg|object_agg).*|anytextcat|textanycat|quote_(literal|nullable)|convert.*|length)$";

  /** Postgres records no dependency on what is built in, so that is read from the parse trees. */
  private static final String TRAITS =
      USED
          + """
          , trees AS (
            SELECT ev_action::text AS tree FROM used JOIN pg_class c ON (c.tableoid, c.oid) = (class, id)
            JOIN pg_rewrite ON ev_class = c.oid WHERE relkind = 'v'),
          called AS (
            SELECT p.*, known AND (provolatile = 'v' OR proname IN ('now', 'transaction_timestamp', 'statement_timestamp')
                OR proname = 'age' AND pronargs = 1) AS clock,
              known AND provolatile = 'i' OR built_in AND proname !~ '^pg_' AND (proname ~ '%s'
                OR (prorettype || proargtypes::oid[]) && '{timestamptz,timetz}'::regtype[]::oid[]) AS steady
            FROM pg_proc p, LATERAL (SELECT pronamespace = 'pg_catalog'::regnamespace AS built_in) origin,
              LATERAL (SELECT built_in OR EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (p.tableoid, p.oid, 'e')) AS known) trust
            WHERE oid NOT IN (SELECT oid FROM as_of) AND oid = ANY (ARRAY(
              SELECT found[1]::oid FROM trees, regexp_matches(tree, ':(?:funcid|opfuncid|aggfnoid|winfnoid) ([0-9]+)', 'g') found)))
          SELECT (SELECT min(proname::text) FROM called WHERE NOT clock AND NOT steady),
            EXISTS (SELECT FROM trees WHERE tree ~ ':relid [1-9][0-9]{3} '),
            EXISTS (SELECT FROM called WHERE clock) OR EXISTS (SELECT FROM trees WHERE tree ~ 'SQLVALUEFUNCTION|TABLESAMPLECLAUSE'),
            pg_get_viewdef(?::regclass),
            ARRAY(SELECT DISTINCT quote_ident(proname) FROM called WHERE prokind IN ('a', 'w') ORDER BY 1)"""
              .formatted(FORMATTING);

  private final Session session;
  private final Set<String> marts;
  private final Map<String, String> datasetsByMark;

  private record Relation(
      String qualified, String name, boolean view, Optional<String> mark, boolean inProject) {}

  private record Traits(
      Optional<String> opaque,
      boolean readsCatalogs,
      boolean clock,
      String resolved,
      List<String> aggregates) {}

  /** Takes the names of the datasets and marts whose changes Sluice knows of. */
  Analyzer(Session session, Collection<String> datasets, Collection<String> marts) {
    this.session = session;
    this.marts = Set.copyOf(marts);
    this.datasetsByMark =
        datasets.stream().distinct().collect(toMap(Ownership.DATASET::mark, name -> name));
  }

  /**
   * Fails with a {@link ConfigurationException} that names file and line, if the query is invalid.
   */
  Analysis analyze(QueryText query) {
    return session.tentatively(
        () -> {
          createView(query);
          List<TableColumn> columns = TableColumn.of(session, VIEW);
          if (columns.isEmpty()) {
            throw query.invalid(query.start(), "the query has no columns");
          }
          List<Relation> relations = relations();
          Traits traits =
              session
                  .first(
                      TRAITS,
                      row ->
                          new Traits(
                              Optional.ofNullable(row.getString(1)),
                              row.getBoolean(2),
                              row.getBoolean(3),
                              row.getString(4),
                              List.of((String[]) row.getArray(5).getArray())),
                      Ownership.PREFIX,
                      VIEW,
                      VIEW)
                  .orElseThrow();
          return new Analysis(
              columns,
              relations.stream()
                  .flatMap(relation -> input(relation).stream())
                  .distinct()
                  .sorted()
                  .toList(),
              relations.stream().map(Relation::qualified).toList(),
              traits.opaque().isPresent()
                  || traits.readsCatalogs()
                  || relations.stream()
                      .anyMatch(relation -> !relation.view() && input(relation).isEmpty()),
              traits.opaque(),
              // A view holds 'today' as the date on which it was made.
              traits.clock()
                  || query.clockWords().stream()
                      .anyMatch(word -> !traits.resolved().contains(word)),
              traits.resolved(),
              traits.aggregates());
        });
  }

  private List<Relation> relations() {
    return session.query(
        RELATIONS,
        row ->
            new Relation(
                row.getString(1),
                row.getString(2),
                row.getBoolean(3),
                Optional.ofNullable(row.getString(4)),
                row.getBoolean(5)),
        Ownership.PREFIX,
        VIEW,
        Ownership.PREFIX,
        Names.quote(session.names().project()),
        VIEW);
  }

  /** Returns the dataset or mart that a table belongs to. */
  private Optional<String> input(Relation relation) {
    String name = relation.name();
    if (relation.inProject() && marts.contains(name)) {
      return Optional.of(name);
    }
    return relation
        .mark()
        .map(datasetsByMark::get)
        .filter(
            dataset ->
                relation.inProject()
                    ? name.equals(dataset)
                        || name.equals(dataset + "_snapshot")
                        || name.equals(Ownership.DATASET.mark(dataset))
                    : name.equals(dataset + "_closed"));
  }

  /** A view takes nothing but a SELECT, and no part of it that writes. */
  private void createView(QueryText query) {
    String prefix = "CREATE VIEW " + VIEW + " AS ";
    String statement = query.statement();
    try {
      session.execute(prefix + statement);
    } catch (PostgresException e) {
      if (!e.refused()) {
        throw e;
      }
      ServerErrorMessage error =
          e.getCause() instanceof PSQLException cause ? cause.getServerErrorMessage() : null;
      // Postgres counts code points, from 1.
      int position = error == null ? -1 : error.getPosition() - 1 - prefix.length();
      int offset =
          position < 0
              ? query.start()
              : statement.offsetByCodePoints(
                  0, Math.min(position, statement.codePointCount(0, statement.length())));
      throw new ConfigurationException(query.describeFault(offset, e.getMessage()), e);
    }
  }
}
