package dev.sluice.cli.snapshot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.builder.period.Turnover;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionsTest {
  private static final String HITS =
      """
      time_zone: Europe/Oslo
      datasets:
        hits: {mode: append, columns: {%s}, %s}
      """;
  private static final String LEAVES =
      "SELECT count(*) FROM pg_partition_tree('hits') WHERE isleaf";

  @TempDir Path directory;

  @Test
  void holdEveryValueAndAreMadeBesideAnOpenReader() throws Exception {
    String yaml =
        HITS.formatted("n: integer, at: timestamptz", "partition_by: {column: at, every: hour}");
    try (TestProject project = new TestProject(directory, yaml).serving();
        Session reader = project.database().connect()) {
      reader.atomically(
          () -> {
            reader.count("SELECT count(*) FROM hits");
            project
                .deliver(
                    "hits",
                    "a.csv",
                    """
                    n,at
                    1,2024-10-27 02:30+02
                    2,2024-10-27 02:30+01
                    3,2024-10-27 02:59:59.999999+01
                    4,
                    5,9999-12-31
                    6,0044-03-15 BC
                    7,infinity
                    8,1970-01-01 00:00Z
                    """)
                .expect(0);
          });
      assertThat(
              project.rows(
                  "SELECT string_agg(n::text, ' ' ORDER BY n) FROM hits GROUP BY tableoid ORDER BY 1"))
          .containsExactly("1", "2 3", "4 5 6 7", "8");
      assertThat(project.rows("SELECT tablename FROM pg_tables WHERE schemaname = current_schema"))
          .containsExactly("hits");

      project.define(
          HITS.formatted(
              "n: bigint, seen: {type: timestamptz, was: at}, page: text",
              "partition_by: {column: seen, every: month}"));
      project
          .deliver(
              "hits",
              "b.csv",
              "n,seen,page\n9,2024-10-01,a\n10,2024-10-27 02:00+01,b\n11,2024-10-27,c\n12,2024-10-31,d\n")
          .expect(0);
      assertThat(
              project.rows(
                  "SELECT string_agg(n::text, ' ' ORDER BY n) FROM hits GROUP BY tableoid ORDER BY min(n)"))
          .containsExactly("1", "2 3 10", "4 5 6 7", "8", "9 11", "12");

      project.define(HITS.formatted("n: bigint, seen: timestamptz, page: text", ""));
      assertThat(project.sluice("run").expect(2).err())
          .contains("'partition_by' column 'seen'", "sluice drop hits");
      project.sluice("drop", "hits", "--yes").expect(0);
      project.sluice("run").expect(0);
      project.define(yaml);
      assertThat(project.sluice("check").expect(2).err()).contains("sluice drop hits");
    }
  }

  @Test
  void growLongerRatherThanPastTheLimit() throws Exception {
    String yaml = HITS.formatted("day: date", "partition_by: {column: day, every: day}");
    try (TestProject project = new TestProject(directory, yaml).serving()) {
      String days =
          IntStream.range(0, 1001)
              .mapToObj(day -> LocalDate.of(2024, 1, 1).plusDays(day) + "\n")
              .collect(joining());
      project.deliver("hits", "a.csv", "day\n" + days).expect(0);
      assertThat(project.value("SELECT count(*), count(DISTINCT tableoid) FROM hits"))
          .isEqualTo("1001,143");
    }
  }

  @Test
  void expireWithTheirMartsAndStayAccountedFor() throws Exception {
    String yaml =
        HITS.formatted(
            "n: integer, day: date", "partition_by: {column: day, every: day, keep: 10 days}");
    LocalDate today = LocalDate.now(ZoneId.of("Europe/Oslo"));
    try (TestProject project = new TestProject(directory, yaml)) {
      project.write("marts/total.sql", "SELECT count(*), sum(n), min(n) FROM hits");
      assertThat(project.sluice("check").expect(0).out())
          .contains("hits: rows are removed after 10 days, and with them from the marts total");
      project.serving();
      String rows =
          "n,day\n1,%s\n2,%s\n4,%s\n8,\n".formatted(today.minusDays(30), today.minusDays(8), today);
      assertThat(project.deliver("hits", "a.csv", rows).expect(0).out()).contains("or 'keep': 1");
      assertThat(project.value("TABLE total")).isEqualTo("3,14,2");
      assertThat(project.value(LEAVES)).isEqualTo("3");

      try (Session session = project.database().connect()) {
        assertThat(new Turnover(session).advance(Instant.now().plus(Duration.ofDays(5))))
            .containsExactly("hits: rows removed as older than 'keep': 1");
      }
      assertThat(project.value("TABLE total")).isEqualTo("2,12,4");
      assertThat(project.value(LEAVES)).isEqualTo("2");
      assertThat(
              project.value(
                  "SELECT rows_read, inserted, filtered, expired FROM "
                      + project.name
                      + "_meta.deliveries"))
          .isEqualTo("4,3,1,1");
      project.sluice("verify").expect(0);

      project.sluice("undo", "hits", "a.csv").expect(0);
      assertThat(project.value("TABLE total")).isEqualTo("0,,");
      project.sluice("verify").expect(0);
    }
  }
}
