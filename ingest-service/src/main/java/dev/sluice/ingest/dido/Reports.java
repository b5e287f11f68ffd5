package dev.sluice.ingest.dido;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.catalog.statistics.ColumnStatistics;
import dev.sluice.catalog.statistics.Profile;
import dev.sluice.schemas.batch.Source;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Writes what DiDo leaves under {@code work/docs}: a source's documentation, and each delivery's
 * errors.
 */
record Reports(Session session, DidoProject project, Supply supply) {
  private static final int FINDINGS_SHOWN = 1000;
  private static final List<String> FINDINGS_HEADER =
      List.of("Row", "Column", "Column Name", "Error Code", "Error Message");

  static void write(Path file, String text) {
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Files.writeString(file, text);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  void writeDocumentation() {
    List<List<String>> rows =
        supply.attributes().stream()
            .map(attribute -> project.documented().stream().map(attribute::cell).toList())
            .toList();
    write(
        folder().resolve(supply.dataset() + ".md"),
        "%s# %s%n%n%s%n%n%s%n%s"
            .formatted(
                part(supply.prefix()),
                supply.dataset(),
                supply.meta().attribute("bronbestand_beschrijving"),
                table(project.documented(), rows),
                part(supply.suffix())));
  }

  /**
   * Writes the findings of a delivery as CSV, and as Markdown with its statistics. Returns the CSV
   * file if it has any.
   */
  Optional<Path> writeErrors(Deliveries.Entry entry, List<Profile> statistics) {
    String file =
        entry
            .source()
            .map(Source::location)
            .orElse("")
            .replaceFirst(".*/", "")
            .replaceFirst("\\.[^.]*$", "");
    // Two projects of one supplier may deliver files of one name.
    boolean alone =
        project.supplies().stream()
                .filter(other -> other.supplier().equals(supply.supplier()))
                .count()
            == 1;
    String name =
        ((alone ? "" : supply.dataset() + "_") + entry.delivery().name() + "_" + file)
            .replaceAll("[^\\p{L}\\d._-]", "_");
    List<List<String>> shown = new ArrayList<>();
    Path csv = folder().resolve(name + ".csv");
    long findings = writeFindings(csv, entry.delivery().id(), shown);
    write(
        folder().resolve(name + ".md"),
        "# %s %s%n%nThe delivery is %s: %d rows read, %d rejected, %d findings.%n%n%s%s"
            .formatted(
                supply.dataset(),
                entry.delivery().name(),
                entry.delivery().status().label(),
                entry.counts().read(),
                entry.counts().rejected(),
                findings,
                table(FINDINGS_HEADER, shown),
                statistics(statistics)));
    return Optional.of(csv).filter(unused -> findings > 0);
  }

  private long writeFindings(Path file, long delivery, List<List<String>> shown) {
    AtomicLong count = new AtomicLong();
    try (CsvWriter csv =
        CsvWriter.builder().fieldSeparator(';').lineDelimiter(LineDelimiter.LF).build(file)) {
      csv.writeRecord(Stream.concat(Stream.of(""), FINDINGS_HEADER.stream()).toList());
      // Messages start with words of Sluice's own, so a spreadsheet takes none for a formula.
      session.stream(
          "SELECT row_number, code_attribuut, column_name, code_datakwaliteit, message FROM (%s) findings WHERE id = ? ORDER BY last, row_number"
              .formatted(new QualityQuery(session, supply).sql()),
          row ->
              List.of(
                  row.getString(1),
                  row.getString(2),
                  row.getString(3),
                  row.getString(4),
                  row.getString(5)),
          finding -> {
            csv.writeRecord(
                Stream.concat(Stream.of(Long.toString(count.getAndIncrement())), finding.stream())
                    .toList());
            if (shown.size() < FINDINGS_SHOWN) {
              shown.add(finding);
            }
          },
          delivery);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
    return shown.stream().anyMatch(finding -> finding.get(3).equals("-3"))
        ? count.get() - 2
        : count.get() - 1;
  }

  private static String statistics(List<Profile> profiles) {
    List<List<String>> figures = new ArrayList<>();
    List<List<String>> frequencies = new ArrayList<>();
    for (String column :
        profiles.isEmpty() ? Set.<String>of() : profiles.get(0).columns().keySet()) {
      for (Profile profile : profiles) {
        ColumnStatistics statistics = profile.columns().get(column);
        if (statistics != null) {
          figures.add(
              Stream.concat(Stream.of(column, profile.name()), statistics.cells().stream())
                  .toList());
          statistics
              .frequencies()
              .forEach(
                  frequency ->
                      frequencies.add(
                          List.of(
                              column,
                              profile.name(),
                              frequency.value(),
                              Long.toString(frequency.count()))));
        }
      }
    }
    return figures.isEmpty()
        ? ""
        : "%n## Statistics%n%n~ marks an estimate.%n%n%s%n%s"
            .formatted(
                table(
                    Stream.concat(Stream.of("column", "delivery"), ColumnStatistics.CELLS.stream())
                        .toList(),
                    figures),
                table(List.of("column", "delivery", "value", "count"), frequencies));
  }

  private static String table(List<String> header, List<List<String>> rows) {
    return line(header)
        + "|---".repeat(header.size())
        + "|\n"
        + rows.stream().map(Reports::line).collect(joining());
  }

  /** A supplier's text must not become markup. */
  private static String line(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replaceAll("[\\\\|<\\[`*&]", "\\\\$0").replaceAll("\\R", " "))
        .collect(joining(" | ", "| ", " |\n"));
  }

  private String part(Optional<String> name) {
    DidoConfig config = project.config();
    return name.map(
            file ->
                config.directory().resolve(config.root("docs", supply.supplier())).resolve(file))
        .map(
            file ->
                Files.exists(file)
                    ? ProjectFolder.text(file) + "\n"
                    : "(Cannot find " + file.getFileName() + ")\n\n")
        .orElse("");
  }

  private Path folder() {
    return project
        .config()
        .directory()
        .resolve(project.config().work("docs"))
        .resolve(supply.supplier());
  }

  private static ConfigurationException unwritable(Path file, IOException cause) {
    return new ConfigurationException("Cannot write " + file + ": " + cause, cause);
  }
}
