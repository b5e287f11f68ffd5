package dev.sluice.cli.correction;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.sluice.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code sluice.exhaustive}, each of the 30 deliveries is undone in turn. */
class UndoSp500Test {
  @Test
  void undoingADeliveryGivesTheHistoryOfNeverHavingLoadedIt(@TempDir Path directory)
      throws Exception {
    Path data =
        Path.of(System.getProperty("sluice.root"), "..", "shared", "data", "sp500").normalize();
    assumeTrue(System.getenv("CI") != null || Files.exists(data));
    List<Path> files;
    try (Stream<Path> all = Files.list(data)) {
      files = all.filter(file -> period(file).startsWith("20")).sorted().toList();
    }
    assertThat(files).hasSize(30);
    String yaml =
        """
        datasets:
          companies:
            mode: replace
            mutation_key: symbol
            columns: {symbol: text, security: text, gics_sector: text, gics_sub_industry: text,
                      headquarters_location: text, date_added: text, cik: text, founded: text}
            deliveries: ["%s/{period}.csv"]
        """;
    try (TestProject project = new TestProject(directory, yaml.formatted(data)).serving()) {
      project.sluice("run").expect(0);
      assertThat(loaded(project)).hasSize(761).isEqualTo(expected(files));

      // The first, the one that misspells a key for a month, and the last.
      for (Path file :
          Boolean.getBoolean("sluice.exhaustive")
              ? files
              : List.of(files.get(0), files.get(6), files.get(29))) {
        project.sluice("undo", "companies", period(file)).expect(0);
        assertThat(loaded(project))
            .as("without %s", file)
            .isEqualTo(expected(files.stream().filter(other -> !other.equals(file)).toList()));
        project.sluice("verify").expect(0);

        project.sluice("deliver", "companies", file.toString()).expect(0);
        assertThat(loaded(project)).as("with %s again", file).isEqualTo(expected(files));
      }
    }
  }

  /** A version is a row that a file has and the one before lacks, until a file lacks it again. */
  private static List<String> expected(List<Path> files) throws IOException {
    List<String> versions = new ArrayList<>();
    Map<String, String> since = new HashMap<>();
    for (Path file : files) {
      Set<String> rows = Set.copyOf(cells(Files.readString(file)));
      for (String row : List.copyOf(since.keySet())) {
        if (!rows.contains(row)) {
          versions.add(row + "|" + since.remove(row) + "|" + period(file));
        }
      }
      rows.forEach(row -> since.putIfAbsent(row, period(file) + "|" + period(file)));
    }
    since.forEach((row, start) -> versions.add(row + "|" + start + "|"));
    return versions.stream().sorted().toList();
  }

  private static List<String> loaded(TestProject project) throws IOException {
    String query =
        "SELECT symbol, security, gics_sector, gics_sub_industry, headquarters_location, date_added, cik, founded,"
            + " _delivery, _valid_from::date, _valid_to::date FROM companies_history";
    return cells(project.sluice("sql", query, "--csv").expect(0).out());
  }

  private static List<String> cells(String csv) throws IOException {
    try (CsvReader<CsvRecord> records = CsvReader.builder().ofCsvRecord(csv)) {
      return records.stream()
          .skip(1)
          .map(row -> row.getFields().stream().map(String::strip).collect(joining("|")))
          .sorted()
          .toList();
    }
  }

  private static String period(Path file) {
    return file.getFileName().toString().replace(".csv", "");
  }
}
