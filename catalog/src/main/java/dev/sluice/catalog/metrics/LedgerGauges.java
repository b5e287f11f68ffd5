package dev.sluice.catalog.metrics;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.SourceSettings;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What the ledger says of datasets, streams, marts and taps. Ages go by the clock of Postgres. */
public record LedgerGauges(Database database, Project project) implements Consumer<Gauges> {
  /** It reads a dataset's latest deliveries only, so that its cost does not grow with the years. */
  private static final String DATASETS =
      """
      WITH recent AS (
        SELECT d.dataset, r.* FROM %1$s.datasets d, LATERAL (
          (SELECT id, identity, status, committed_at FROM %1$s.deliveries WHERE dataset = d.dataset AND id > 0 ORDER BY id DESC LIMIT 1000)
          UNION ALL
          SELECT id, identity, status, committed_at FROM %1$s.deliveries WHERE dataset = d.dataset AND id = 0 AND rows_read > 0) r),
      latest AS (SELECT DISTINCT ON (dataset, identity) * FROM recent ORDER BY dataset, identity, id DESC)
      SELECT dataset,
        (parked IS NOT NULL)::int AS parked,
        coalesce(refused, 0) AS refused_deliveries,
        extract(epoch FROM clock_timestamp() - coalesce(loaded_at, declared_at)) AS age_seconds
      FROM %1$s.datasets
      LEFT JOIN (SELECT dataset, min(declared_at) AS declared_at FROM %1$s.definitions GROUP BY 1) a USING (dataset)
      LEFT JOIN (SELECT dataset, max(committed_at) AS loaded_at FROM recent WHERE status IN ('loaded', 'streaming') GROUP BY 1) b USING (dataset)
      LEFT JOIN (SELECT dataset, count(*) AS refused FROM latest WHERE status = 'refused' AND committed_at > now() - interval '1 day' GROUP BY 1) c USING (dataset)""";

  /** Each new attempt clears a stream's problem, so its time counts, and not that it is there. */
  private static final String STREAMS =
      """
      SELECT stream, coalesce(problem_at > now() - interval '1 minute', false)::int AS failing,
        extract(epoch FROM clock_timestamp() - committed_at) AS age_seconds
      FROM %1$s.streams""";

  private static final String MARTS =
      """
      SELECT mart, way, stale::int,
        coalesce(extract(epoch FROM clock_timestamp() - stale_since), 0) AS age_seconds,
        extract(epoch FROM cost) AS cost_seconds
      FROM %1$s.marts""";

  private static final String TAPS =
      """
      SELECT DISTINCT ON (source) source, (status = 'failed')::int AS failed, records,
        extract(epoch FROM ended_at - started_at) AS duration_seconds,
        extract(epoch FROM clock_timestamp() - ended_at) AS age_seconds
      FROM %1$s.singer_runs WHERE status IN ('succeeded', 'failed') AND source = ANY (?)
      ORDER BY source, id DESC""";

  @Override
  public void accept(Gauges gauges) {
    try (Session session = database.connect()) {
      session.execute("SET statement_timeout = '10s'");
      read(session, gauges, "dataset", DATASETS);
      read(session, gauges, "stream", STREAMS);
      read(session, gauges, "mart", MARTS);
      String[] taps =
          project.sources().all().stream()
              .filter(SourceSettings.Singer.class::isInstance)
              .map(SourceSettings::name)
              .toArray(String[]::new);
      if (taps.length > 0) {
        read(session, gauges, "tap", TAPS, (Object) taps);
      }
    }
    project
        .expectations()
        .forEach(
            (dataset, every) ->
                gauges.add(
                    "dataset_expected_seconds", (double) every.toSeconds(), "dataset", dataset));
  }

  /** A query's text columns come first and are labels. Each of the others is a gauge. */
  private static void read(
      Session session, Gauges gauges, String subject, String query, Object... parameters) {
    session.query(
        query.formatted(Names.quote(session.names().metaSchema())),
        row -> {
          ResultSetMetaData columns = row.getMetaData();
          List<String> labels = new ArrayList<>();
          for (int i = 1; i <= columns.getColumnCount(); i++) {
            if (columns.getColumnType(i) == Types.VARCHAR) {
              labels.addAll(List.of(columns.getColumnLabel(i), row.getString(i)));
            } else if (row.getObject(i) instanceof Number value) {
              gauges.add(
                  subject + "_" + columns.getColumnLabel(i),
                  value.doubleValue(),
                  labels.toArray(String[]::new));
            }
          }
          return true;
        },
        parameters);
  }
}
