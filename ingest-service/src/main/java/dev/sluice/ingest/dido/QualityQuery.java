package dev.sluice.ingest.dido;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Session;
import java.util.stream.IntStream;

/**
 * The ledger's rejects and warnings as DiDo's findings: one for each bad cell, and a summary for
 * each delivery.
 */
record QualityQuery(Session session, Supply supply) {

  String sql() {
    String columns =
        IntStream.range(0, supply.attributes().size())
            .mapToObj(
                i ->
                    "(%s, %d, %d)"
                        .formatted(
                            session.literal(supply.attributes().get(i).name()),
                            i,
                            code(supply.attributes().get(i))))
            .collect(joining(", "));
    // A rejected row has one entry, whose message goes on with its other bad columns.
    return """
        WITH deliveries AS NOT MATERIALIZED (
          SELECT d.id, d.delivery, d.status, d.committed_at, coalesce(has_header, true) AS has_header, coalesce(checked, true) AS checked
          FROM %1$s d LEFT JOIN %2$s USING (dataset, delivery) WHERE dataset = %4$s),
        findings AS NOT MATERIALIZED (
          SELECT delivery_id, line, coalesce(parts[1], column_name, '') AS column_name, coalesce(parts[2], part) AS message
          FROM %3$s, regexp_split_to_table(message, '\\. Also(?= in column '')') part,
               regexp_match(part, '^ in column ''(\\w+)'': (.*)') parts
          WHERE dataset = %4$s)
        SELECT d.*, false AS last, (line - 1 - has_header::int)::int AS row_number, column_name, coalesce(place, 0)::text AS code_attribuut,
               CASE WHEN message LIKE 'There is no value%%' THEN 2 WHEN message LIKE 'Cannot read %% as %%' THEN 6
                    WHEN message LIKE 'The value %%' THEN domain_code ELSE 7 END AS code_datakwaliteit,
               message
        FROM deliveries d JOIN findings ON delivery_id = id
        LEFT JOIN (VALUES %5$s) columns (column_name, place, domain_code) USING (column_name)
        UNION ALL
        SELECT *, true, 0, '', '0', -3, 'Domains were not checked' FROM deliveries WHERE NOT checked
        UNION ALL
        SELECT *, true, 0, '', '0', -1, 'Findings: ' || (SELECT count(*) FROM findings WHERE delivery_id = id) FROM deliveries"""
        .formatted(
            session.names().meta("deliveries"),
            session.names().meta("dido_deliveries"),
            session.names().meta("rejects"),
            session.literal(supply.dataset()),
            columns);
  }

  private static int code(Attribute attribute) {
    return switch (attribute.domain()) {
      case LIST -> 1;
      case RANGE -> 3;
      case REGEX -> 8;
      case NONE, UNKNOWN -> 7;
    };
  }
}
