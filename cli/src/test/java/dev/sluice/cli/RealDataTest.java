package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ingest.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Public data sets, against answers that an independent script computed. */
class RealDataTest extends ServedProjectTest {
  private static final String COMPANY =
      "symbol, security, gics_sector, gics_sub_industry, headquarters_location, date_added, cik, founded";

  @Test
  void gradesEveryMunicipalityAsExpectedWhenPostcodesKeepTheirSpaces() throws IOException {
    loadInspections("padded", false);

    assertThat(
            project.rows(
                "SELECT kommunenummer, kommunenavn, inspections, coalesce(total, 0), mean FROM grades ORDER BY 1"))
        .isEqualTo(expected("tilsyn/expected-per-municipality-2024.csv"))
        .contains("0301,Oslo,1430,1700,1.189");
    assertThat(project.value("SELECT sum(inspections) FROM grades")).isEqualTo("8963");
  }

  @Test
  void findsMoreMunicipalitiesWhenPostcodesAreStripped() {
    loadInspections("stripped", true);

    assertThat(project.value("SELECT sum(inspections) FROM grades")).isEqualTo("8985");
  }

  @Test
  void keepsTheSameHistoryOfTheIndexInAnyOrder() throws IOException {
    Path folder = SharedData.path("sp500").toAbsolutePath().normalize();
    List<String[]> versions =
        expected("sp500/expected-per-version.csv").stream().map(line -> line.split(",")).toList();
    TestDataset inOrder = companies(List.of("'" + folder + "/{period:YYYY-MM-DD}.csv'"));
    project.sluice("run").expect(0);

    assertThat(inOrder.ledger("delivery, rows_read, rejected, inserted, updated, deleted"))
        .hasSize(30)
        .isEqualTo(expected("sp500/expected-per-version.csv"));
    assertThat(inOrder.count()).isEqualTo(503);
    List<String> history = inOrder.history("symbol", COMPANY + ", _delivery");
    assertThat(history).hasSize(761);

    List<String> entries = new ArrayList<>();
    versions.forEach(
        version -> entries.add("{file: '%s/%s.csv', period: %2$s}".formatted(folder, version[0])));
    Collections.shuffle(entries, new Random(500));
    TestDataset shuffled = companies(entries);
    project.sluice("run").expect(0);

    assertThat(shuffled.ledger("delivery")).hasSize(30).isNotEqualTo(inOrder.ledger("delivery"));
    assertThat(shuffled.history("symbol", COMPANY + ", _delivery")).isEqualTo(history);
    assertThat(shuffled.rows(COMPANY)).isEqualTo(inOrder.rows(COMPANY));
    project.sluice("verify").expect(0);
  }

  @Test
  void summarizesTheLogByTheDaysOfTheProjectsZone() throws IOException {
    String datasets =
        """
        datasets:
          requests:
            mode: append
            columns: {host: text, time: timestamptz, request: text, status: integer, bytes: bigint}
            read: {pattern: common, encoding: latin1}
            deliveries: ['%s']
        """
            .formatted(SharedData.path("nasa/jul95-first200k.log.gz"));
    project.write(
        "marts/days.sql",
        """
        SELECT time::date AS day, status, count(*), coalesce(sum(bytes), 0) AS bytes,
               count(*) - count(bytes) AS dashes
        FROM requests GROUP BY 1, 2""");

    define("time_zone: '-04:00'\n" + datasets).sluice("run").expect(0);
    assertThat(project.rows("SELECT * FROM days ORDER BY 1, 2"))
        .isEqualTo(expected("nasa/expected-day-status-utc-minus-4.csv"));

    define(datasets).sluice("run").expect(0);
    assertThat(project.rows("SELECT * FROM days ORDER BY 1, 2"))
        .isEqualTo(expected("nasa/expected-day-status-utc.csv"));
    assertThat(project.value("SELECT count(*), sum(bytes) FROM requests"))
        .isEqualTo("200000,4878447174");
  }

  private void loadInspections(String dataset, boolean strip) {
    define(
        """
        time_zone: Europe/Oslo
        datasets:
          %s:
            mode: replace
            mutation_key: [tilsynid]
            columns:
              tilsynid: text
              navn: text
              postnr: {type: text%s}
              dato: {type: date, format: DDMMYYYY}
              total_karakter: {type: integer, min: 0, max: 3, required: true}
              rutiner_og_ledelse: {type: integer, from: karakter1}
            deliveries: ['%s/tilsyn.csv']
          postcodes:
            mode: replace
            mutation_key: [postnummer]
            columns: {postnummer: text, poststed: text, kommunenummer: text, kommunenavn: text, kategori: text}
            read: {header: false, delimiter: "\\t", encoding: windows-1252}
            deliveries: ['%3$s/postnummer-{period}.tsv']
          municipalities:
            mode: replace
            mutation_key: [kommunenummer]
            columns: {kommunenummer: text, kommunenavn: text, geometry: geometry}
            deliveries: [{file: '%3$s/kommuner-2024.geojson', period: initial}]
        """
            .formatted(dataset, strip ? "" : ", strip: false", SharedData.path("tilsyn")));
    project.write(
        "marts/grades.sql",
        """
        SELECT m.kommunenummer, m.kommunenavn, count(i.tilsynid) AS inspections,
               sum(i.total_karakter) AS total, round(avg(i.total_karakter), 3) AS mean, m.geometry
        FROM municipalities m
        LEFT JOIN postcodes p USING (kommunenummer)
        LEFT JOIN %s i ON i.postnr = p.postnummer
        GROUP BY m.kommunenummer, m.kommunenavn, m.geometry"""
            .formatted(dataset));
    project.write(
        "marts/placed.sql",
        """
        WITH located AS (
          SELECT p.kommunenummer, i.total_karakter FROM postcodes p JOIN %s i ON i.postnr = p.postnummer)
        SELECT m.kommunenavn, m.kommunenummer, m.geometry, l.total_karakter
        FROM municipalities m LEFT JOIN located l ON l.kommunenummer = m.kommunenummer"""
            .formatted(dataset));
    project.write(
        "marts/means.sql",
        "SELECT kommunenummer, round(avg(total_karakter), 3) AS mean FROM placed GROUP BY kommunenavn, kommunenummer, geometry");
    project.sluice("run").expect(0);

    assertThat(project.rows("SELECT DISTINCT way FROM " + project.name + "_meta.marts"))
        .containsExactly("delta");
    assertThat(project.rows("TABLE means ORDER BY 1"))
        .isEqualTo(project.rows("SELECT kommunenummer, mean FROM grades ORDER BY 1"));
    assertThat(project.value("SELECT count(*), min(dato), max(dato) FROM " + dataset))
        .isEqualTo("9013,2015-03-30,2016-07-20");
    assertThat(
            project.value("SELECT count(*), count(*) - count(mean), count(geometry) FROM grades"))
        .isEqualTo("357,21,357");
  }

  private TestDataset companies(List<String> deliveries) {
    return dataset(
        "mode: replace, mutation_key: symbol, columns: {%s: text}, deliveries: %s"
            .formatted(COMPANY.replace(",", ": text,"), deliveries));
  }

  private static List<String> expected(String file) throws IOException {
    return Files.readAllLines(SharedData.path(file)).stream().skip(1).toList();
  }
}
