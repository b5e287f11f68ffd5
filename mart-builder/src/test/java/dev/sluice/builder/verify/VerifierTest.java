package dev.sluice.builder.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.builder.table.ProjectFixture;
import dev.sluice.schemas.project.Mode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest extends ProjectFixture {
  @BeforeEach
  void load() {
    keyed("id:integer", "v:integer");
    dataset("log", Mode.APPEND, List.of(), "line:text");
    dataset("events", Mode.MUTATION, List.of("id"), "id:integer");
    declare();
    insert("d", "(1, 10), (2, 20)");
    insert("log", "('a'), ('a')");
    sql(
        """
        INSERT INTO META.d_closed VALUES (1, 5, '2023-01-01Z', 'one', '2024-01-01Z');
        INSERT INTO META.deliveries (dataset, rows_read, inserted, deleted, rejected, delivery, status, origin, digest, valid_from, received_at, id, identity, detail)
        SELECT *, 'one', 'loaded', '', '', now(), now(), 1, '', '{}'
        FROM (VALUES ('d', 3, 2, 9, 1), ('log', 2, 2, 0, 0), ('events', 1, 0, 1, 0)) v;
        INSERT INTO META.rejects VALUES ('d', 'one', 1, NULL, 'type', '', '', 1), ('d', 'one', 2, NULL, 'warning', '', '', 1)""");
    marts.put("m", "SELECT 100 / v AS share FROM d");
    marts.put("timed", "SELECT now()");
    declare();
  }

  @Test
  void passesSoundTablesAndSkipsAMartOnTheClock() {
    List<Finding> findings = new Verifier(session).run();

    assertThat(findings).hasSize(8).noneMatch(Finding::failed);
    assertThat(findings)
        .filteredOn(finding -> finding.outcome() == Finding.Outcome.NOT_COMPARABLE)
        .extracting(Finding::name)
        .containsExactly("timed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "UPDATE META.d_closed SET _valid_to = '2024-06-01Z' | HISTORY d: versions that overlap the next: 1, such as (1)",
        "INSERT INTO META.d_closed VALUES (2, 0, '2025-01-01Z', 'one', '2026-01-01Z') | HISTORY d: versions that overlap the next: 1, such as (2)",
        "UPDATE META.d_closed SET _valid_to = _valid_from | HISTORY d: versions that end at or before their start: 1, such as (1)",
        "ALTER TABLE d DROP CONSTRAINT d_pkey | HISTORY d: the primary key on (\"id\") is missing",
        "ALTER TABLE d DROP CONSTRAINT d_pkey; UPDATE d SET id = 2 | HISTORY d: keys with more than one current version: 1, such as (2)",
        "UPDATE META.d_closed SET _delivery = 'two' | HISTORY d: deliveries that have rows but are not loaded: 1, such as two",
        "UPDATE META.deliveries SET status = 'undone' | HISTORY log: deliveries that have rows but are not loaded: 1, such as one",
        "DROP TABLE log | HISTORY log: cannot be read",
        "UPDATE META.deliveries SET deleted = 0 | LEDGER events: deliveries whose counts do not add up: 1, such as one (1 read, 0 accounted for)",
        "DELETE FROM META.rejects WHERE code = 'type' | LEDGER d: deliveries whose rejected rows are not as counted: 1, such as one (1 counted, 0 kept)",
        "DELETE FROM log | LEDGER log: deliveries whose rows are not as counted: 1, such as one (2 inserted, 0 held)",
        "DELETE FROM m WHERE share = 5 | MART m: rows of its query that it lacks: 1, such as (5)",
        "INSERT INTO m VALUES (5) | MART m: rows that its query does not give: 1, such as (5)",
        "UPDATE d SET v = 0 | MART m: its query fails: division by zero",
        "UPDATE META.marts SET stale = true, stale_cause = 'disk full' | MART timed: stale: disk full"
      })
  void findsDamage(String damage, String expected) {
    sql(damage);

    assertThat(
            new Verifier(session)
                .run().stream()
                    .filter(Finding::failed)
                    .flatMap(
                        finding ->
                            finding.details().stream()
                                .map(
                                    detail ->
                                        finding.subject() + " " + finding.name() + ": " + detail)))
        .anyMatch(line -> line.startsWith(expected));
  }
}
