package dev.sluice.benchmarks;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.TestServices;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchmarkChecksTest {
  @Test
  void theSecondLoadChangesFourPercentAndSwapsHalfAPercent() {
    Generator generator = new Generator(1, 20_000);
    Map<Long, Row> first = generator.first().collect(toMap(Row::id, row -> row));
    Map<Long, Row> second = generator.second().collect(toMap(Row::id, row -> row));

    assertThat(first).hasSize(20_000);
    assertThat(second.keySet().stream().filter(id -> !first.containsKey(id))).hasSize(100);
    assertThat(first.values().stream().filter(row -> !second.containsKey(row.id())))
        .hasSizeBetween(70, 130)
        .containsExactlyInAnyOrderElementsOf(generator.gone().toList());
    assertThat(first.values().stream().filter(row -> !row.equals(second.get(row.id()))))
        .hasSizeBetween(800, 1000)
        .containsExactlyInAnyOrderElementsOf(generator.closed().toList());
  }

  @Test
  void noticesOneWrongCell(@TempDir Path directory) throws Exception {
    Load load = Workload.write(new Generator(1, 1000), directory).first();
    try (Database database = new Database(TestServices.postgresUrl())) {
      database.execute("CREATE TABLE loaded (" + Row.columnDefinitions() + ")");
      database.copy(load.file(), "loaded");
      database.check("loaded", load.current());

      database.execute(
          "UPDATE loaded SET amount = amount + 0.01 WHERE id = (SELECT min(id) FROM loaded)");

      assertThatThrownBy(() -> database.check("loaded", load.current()))
          .hasMessageStartingWith("Wrong rows in loaded");
    }
  }

  @Test
  void reportsMediansAndTheirRatios() {
    Results results = new Results();
    for (Step step : Step.values()) {
      for (int seconds : new int[] {9, 1, 2}) {
        results.add(Entrant.SLUICE, step, Duration.ofSeconds(step == Step.RECOVER ? 1 : seconds));
        results.add(Entrant.SQL, step, Duration.ofSeconds(3L * seconds));
      }
    }

    assertThat(results.markdown())
        .contains(
            "| History by hand in SQL | 6.00 s (3.00-27.00) | 6.00 s (3.00-27.00) | 3.00 | 3.00 |")
        .contains("| Recovery of the first load's state | 1.00 s (1.00-1.00) | 0.50 |");
  }
}
