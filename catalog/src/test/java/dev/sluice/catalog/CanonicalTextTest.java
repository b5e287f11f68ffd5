package dev.sluice.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.TestServices;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.Normalizer;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.row.RowHandler;
import dev.sluice.schemas.row.RowSettings;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the normalizer's text against what a real Postgres reads and prints. */
class CanonicalTextTest {
  private static final int CELLS = 3000;
  private static final String REJECTED = "\\N";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      text | UTC
      boolean | UTC
      integer | UTC
      bigint | UTC
      numeric | UTC
      numeric(7,3) | UTC
      numeric(2,2) | UTC
      real | UTC
      double precision | UTC
      date | UTC
      time | UTC
      timestamp | UTC
      timestamptz | UTC
      timestamptz | Europe/Oslo
      timestamptz | America/New_York
      uuid | UTC
      jsonb | UTC
      bytea | UTC
      """)
  void readsRejectsAndPrintsAsPostgresDoes(String type, ZoneId zone) {
    List<String> cells = randomCells(type);
    try (Session session = connect(zone)) {
      session.update(
          "CREATE TEMP TABLE theirs AS SELECT n, CASE WHEN pg_input_is_valid(cell, '%1$s') THEN cell::%1$s END AS v FROM unnest(?::text[]) WITH ORDINALITY AS c(cell, n)"
              .formatted(type),
          (Object) cells.toArray(String[]::new));
      List<String> ours = normalize(type, Optional.empty(), zone, cells);

      assertSame(cells, ours, copyOut(session, "theirs"));
      assertSame(cells, ours, roundTrip(session, type, ours));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DDMMYYYY",
        "YYYY-MM-DD HH24:MI:SS.US",
        "FMDD Mon YY HH12:MI AM",
        "Day, DD Month YYYY",
        "Dy FMMM/FMDD/YYYY HH:MI:SS.FF2 p.m.",
        "YYYYDDDHH24MISSMS",
        "FMDDth \"of\" MONTH YYYY SSSS",
        "YYYY-MM-DD\"T\"HH24:MI:SSOF",
        "DD/Mon/YYYY:HH24:MI:SS TZHTZM"
      })
  void readsFormatsAsToTimestampDoes(String format) {
    ZoneId zone = ZoneId.of("America/New_York");
    try (Session session = connect(zone)) {
      session.execute("SELECT setseed(0.5)");
      session.update(
          """
          CREATE TEMP TABLE theirs AS
          SELECT n, cell, to_timestamp(cell, ?) AS v
          FROM (SELECT n, to_char(to_timestamp(random() * 3e9), ?) AS cell FROM generate_series(1, 1000) n) c""",
          format,
          format);
      List<String> cells =
          session.query("SELECT cell FROM theirs ORDER BY n", row -> row.getString(1));

      assertSame(
          cells,
          normalize("timestamptz", Optional.of(format), zone, cells),
          copyOut(session, "theirs"));
    }
  }

  @Test
  void geometriesSurviveAsBytea() {
    List<String> cells = randomCells("geometry");
    List<String> ours = normalize("geometry", Optional.empty(), ZoneOffset.UTC, cells);
    try (Session session = connect(ZoneOffset.UTC)) {
      assertSame(cells, ours, roundTrip(session, "bytea", ours));
    }
  }

  private static void assertSame(List<String> cells, List<String> ours, List<String> theirs) {
    assertThat(ours).hasSameSizeAs(cells).hasSameSizeAs(theirs);
    assertThat(
            IntStream.range(0, cells.size())
                .filter(i -> !ours.get(i).equals(theirs.get(i)))
                .mapToObj(
                    i ->
                        "%s gives %s, but in Postgres %s"
                            .formatted(cells.get(i), ours.get(i), theirs.get(i)))
                .limit(10))
        .isEmpty();
    assertThat(ours.stream().filter(value -> !value.equals(REJECTED)).count())
        .isGreaterThan(cells.size() / 20);
  }

  private static List<String> randomCells(String type) {
    RandomCells random = new RandomCells(1);
    ColumnType parsed = ColumnType.parse(type);
    return Stream.generate(() -> random.of(parsed)).limit(CELLS).toList();
  }

  private static Session connect(ZoneId zone) {
    return new Database(TestServices.postgresUrl(), "canonical_text", zone).connect();
  }

  private static List<String> roundTrip(Session session, String type, List<String> values) {
    session.execute("CREATE TEMP TABLE ours (n serial, v " + type + ")");
    session.copyIn(
        "COPY ours (v) FROM STDIN", new ByteWriter().put(String.join("\n", values)).put('\n'));
    return copyOut(session, "ours");
  }

  private static List<String> copyOut(Session session, String table) {
    session.execute("SET TimeZone = 'UTC'; SET bytea_output = hex; SET extra_float_digits = 1");
    List<String> values = new ArrayList<>();
    session.copyOut(
        "COPY (SELECT v FROM " + table + " ORDER BY n) TO STDOUT",
        line -> values.add(new String(line, 0, line.length - 1, UTF_8)));
    return values;
  }

  private static List<String> normalize(
      String type, Optional<String> format, ZoneId zone, List<String> cells) {
    Column column =
        new Column(
            "v",
            ColumnType.parse(type),
            List.of(),
            format,
            false,
            true,
            Optional.empty(),
            new Column.Cleaning(false, Map.of(), Map.of()),
            Column.Rules.NONE);
    RawRowWriter writer = new RawRowWriter();
    for (String cell : cells) {
      writer.begin(1);
      writer.text(cell);
      writer.end();
    }
    Values values = new Values(new ArrayList<>());
    new Normalizer(
            new Definition(
                "d",
                1,
                Mode.APPEND,
                List.of(new Definition.Field("v", column.type(), true, true, false)),
                List.of()),
            new RowSettings(
                List.of(column),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                zone.getId()),
            new Layout(ReadSettings.Format.CSV, List.of("v"), List.of(0), Layout.LACKING, ","))
        .normalize(writer.drain(), values);
    return values.texts();
  }

  private record Values(List<String> texts) implements RowHandler {
    @Override
    public void accept(long line, Instruction instruction, long timeMicros, ByteWriter row) {
      texts.add(new String(row.toArray(), UTF_8));
    }

    @Override
    public void reject(Reject reject, Optional<ByteWriter> key) {
      texts.add(REJECTED);
    }

    @Override
    public void warn(Reject warning) {
      throw new AssertionError(warning);
    }
  }
}
