package dev.sluice.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Periods;
import dev.sluice.schemas.project.ProjectFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SettingsFuzzTest {
  private static final List<String> PROJECTS =
      List.of(
          """
      name: p
      time_zone: Europe/Oslo
      kafka: {partitions: 4}
      sources:
        a: {cdc: "postgresql://u@h/d", tables: [public.t]}
        b: {debezium_topics: 'x\\..*'}
        c: {singer: [tap, x], schedule: "0 */2 1-5 * MON"}
      """,
          """
      name: p
      datasets:
        d:
          mode: replace
          mutation_key: [k]
          max_deletes: 20%
          snapshots: {every: month, keep: 90 days}
          columns:
            k: {type: "numeric(8,2)", min: 0, max: 3, from: [a.b, c]}
            d: {type: date, format: DDMMYYYY}
            t: {type: text, pattern: "a+", rewrite: {"(a)": '\\1'}}
      """,
          """
      name: p
      datasets:
        d:
          mode: append
          columns: {t: timestamptz}
          partition_by: {column: t, every: day}
          read: {delimiter: ";", encoding: latin1, max_errors: 3}
          deliveries:
            - file: a/**/{period:YYYYMM}*.csv
            - {file: "s3://b/k.csv", period: 2024-Q1}
      """);

  @Test
  void aProjectIsReadOrRefusedWithItsPlace(@TempDir Path folder) {
    Damage.fuzz(
        900,
        PROJECTS,
        text -> {
          Files.writeString(folder.resolve("sluice.yaml"), text);
          try {
            ProjectFolder.read(folder, Map.of());
            return true;
          } catch (ConfigurationException e) {
            assertThat(e).hasMessageContaining("sluice.yaml");
            return false;
          }
        });
  }

  @Test
  void aPeriodIsRefusedOrLiesAroundTheYearThatItNames() {
    Damage.fuzz(
        5000,
        List.of(
            "2024",
            "2024-H1",
            "2024-Q3",
            "2024-M9",
            "2024-09",
            "2024-W23",
            "2024-D200",
            "2024-02-29",
            "2024-02-29T10:30:00+01:00"),
        text -> {
          try {
            long start = Periods.parse(text, ZoneOffset.UTC).startMicros();
            int year = Integer.parseInt(text.strip().substring(0, 4));
            assertThat(
                    Instant.EPOCH.plusSeconds(start / 1_000_000).atZone(ZoneOffset.UTC).getYear())
                .isBetween(year - 1, year + 1);
            return true;
          } catch (ConfigurationException e) {
            return false;
          }
        });
  }
}
