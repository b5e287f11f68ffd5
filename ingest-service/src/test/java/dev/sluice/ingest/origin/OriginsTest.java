package dev.sluice.ingest.origin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.FilePattern;
import dev.sluice.schemas.project.Periods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginsTest {
  @TempDir Path folder;

  @Test
  void returnsAPlainPathEvenIfItIsMissing() {
    Origin origin = list("data/gone.csv").get(0).origin();

    assertThat(origin.name()).isEqualTo("gone.csv");
    assertThat(origin.exists()).isFalse();
    assertThat(list("data/*.csv")).isEmpty();
  }

  @Test
  void ordersNumbersByValueAndPassesOverHiddenAndLockFiles() throws IOException {
    create(
        "in/p10.csv",
        "in/p9.csv",
        "in/.p1.csv",
        "in/~$p9.csv",
        "in/#p9.csv#",
        "in/p9.csv~",
        "in/sub/p1.csv");

    assertThat(names("in/*")).containsExactly("p9.csv", "p10.csv");
  }

  @Test
  void namesFilesByTheirPathBelowTheFixedPart() throws IOException {
    create("in/a.csv", "in/x/a.csv", "in/x/y/a.csv", "in/.git/a.csv");
    Files.createSymbolicLink(folder.resolve("in/x/loop"), folder.resolve("in"));

    assertThat(names("in/**/*.csv")).containsExactly("a.csv", "x/a.csv", "x/y/a.csv");
    assertThat(names("in/**")).containsExactly("a.csv", "x/a.csv", "x/y/a.csv");
    assertThat(names(folder + "/in/*/a.csv")).containsExactly("x/a.csv");
  }

  @Test
  void walksNoDeeperThanThePatternReaches() {
    FilePattern pattern = new FilePattern("in/y*/{period}.csv");

    assertThat(pattern.reachesInto("y1")).isTrue();
    assertThat(pattern.reachesInto("x1")).isFalse();
    assertThat(pattern.reachesInto("y1/deeper")).isFalse();
  }

  @Test
  void ordersByPeriodAndPassesOverNamesThatAreNone() throws IOException {
    create(
        "2024-M10.csv", "2024-Q1.csv", "initial.csv", "2023-06-20.csv", "expected-per-version.csv");

    assertThat(list("{period}.csv"))
        .extracting(found -> found.period().orElseThrow().name())
        .containsExactly("initial", "2023-06-20", "2024-Q1", "2024-M10");
  }

  @ParameterizedTest
  @CsvSource({
    "s_{period:YYYYMM}.csv, s_202409.csv, 2024-09",
    "{period:YYYY/MM/DD}/*.csv, 2024/09/30/a.csv, 2024-09-30",
    "{period:DD.MM.YY}.csv, 30.09.24.csv, 2024-09-30",
    "{period:YYYY\"Q\"Q}.csv, 2024Q3.csv, 2024-Q3",
    "{period:yyyyMMddTHH}.csv, 20240930T07.csv, 2024-09-30T07:00",
    "*-{period}.csv, north-east-2024-09.csv, 2024-09",
    "{period}_*.csv, 2024-09-30_v2.csv, 2024-09-30"
  })
  void readsThePeriodFromAName(String pattern, String file, String period) throws IOException {
    create(file);

    assertThat(list(pattern))
        .extracting(Found::period)
        .containsExactly(Optional.of(Periods.parse(period, ZoneOffset.UTC)));
  }

  @ParameterizedTest
  @CsvSource({
    "{period}.csv, 2024-13.csv",
    "{period}.csv, 2024_09.csv",
    "{period}.csv, Q1-2024.csv",
    "{period:YYYYMM}.csv, 202413.csv",
    "{period:YYYYMM}.csv, 20249.csv"
  })
  void refusesAMistypedPeriod(String pattern, String file) throws IOException {
    create(file);

    assertThatThrownBy(() -> list(pattern))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(file);
  }

  @Test
  void refusesTwoFilesForOnePeriod() throws IOException {
    create("2024-09.csv", "2024-M9.csv");

    assertThatThrownBy(() -> list("{period}.csv"))
        .hasMessageContainingAll("2024-09.csv", "2024-M9.csv");
  }

  @Test
  void vouchesOnlyForAFileThatHasSettledAndNoticesASwapOfEqualSizeAndTime() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "one");
    FileOrigin origin = new FileOrigin(file, "a");
    Instant written = Files.getLastModifiedTime(file).toInstant();
    Instant later = written.plus(Duration.ofHours(1));
    Optional<String> before = origin.fingerprintAt(later);

    assertThat(origin.fingerprintAt(written)).isEmpty();
    assertThat(origin.fingerprintAt(later)).isPresent().isEqualTo(before);

    Path other =
        Files.setLastModifiedTime(
            Files.writeString(folder.resolve("b"), "two"), Files.getLastModifiedTime(file));
    Files.delete(file);
    Files.move(other, file);

    assertThat(origin.fingerprintAt(later)).isPresent().isNotEqualTo(before);
  }

  private void create(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.createFile(folder.resolve(name));
    }
  }

  private List<String> names(String pattern) {
    return list(pattern).stream().map(found -> found.origin().name()).toList();
  }

  private List<Found> list(String pattern) {
    return TestOrigins.list(folder, "'" + pattern + "'");
  }
}
