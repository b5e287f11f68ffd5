package dev.sluice.cli.output;

import dev.sluice.catalog.statistics.ColumnStatistics;
import dev.sluice.catalog.statistics.Profile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints the statistics of each column, one line for each delivery, and then the frequencies. */
public record StatisticsReport(Terminal terminal, List<Profile> profiles) {
  private static final int CELL_CHARS = 40;

  public void print() {
    List<String> columns =
        profiles.stream()
            .flatMap(profile -> profile.columns().keySet().stream())
            .distinct()
            .toList();
    printFigures(columns);
    List<List<String>> frequencies = columns.stream().flatMap(this::frequencies).toList();
    if (!frequencies.isEmpty()) {
      terminal.say("");
      print(List.of("column", "value"), profiles.stream().map(Profile::name).toList(), frequencies);
    }
  }

  private void printFigures(List<String> columns) {
    List<List<String>> lines = new ArrayList<>();
    boolean estimates = false;
    for (String column : columns) {
      for (Profile profile : profiles) {
        ColumnStatistics figures = profile.columns().get(column);
        if (figures != null) {
          lines.add(line(column, profile.name(), figures));
          estimates |= figures.distinctEstimated() || figures.medianEstimated();
        }
      }
    }
    print(List.of("column", "of"), ColumnStatistics.CELLS, lines);
    if (estimates) {
      terminal.say("~ marks an estimate");
    }
  }

  private static List<String> line(String column, String name, ColumnStatistics figures) {
    return Stream.concat(Stream.of(column, name), figures.cells().stream()).toList();
  }

  /** A value's count is blank for a delivery that has too many values to list. */
  private Stream<List<String>> frequencies(String column) {
    Map<String, List<String>> lines = new LinkedHashMap<>();
    List<List<ColumnStatistics.Frequency>> lists =
        profiles.stream()
            .map(
                profile ->
                    Optional.ofNullable(profile.columns().get(column))
                        .map(ColumnStatistics::frequencies)
                        .orElse(List.of()))
            .toList();
    for (int i = 0; i < lists.size(); i++) {
      for (ColumnStatistics.Frequency frequency : lists.get(i)) {
        List<String> line =
            lines.computeIfAbsent(
                frequency.value(), value -> new ArrayList<>(List.of(column, value)));
        if (line.size() == 2) {
          lists.forEach(list -> line.add(list.isEmpty() ? "" : "0"));
        }
        line.set(2 + i, String.format(Locale.ROOT, "%,d", frequency.count()));
      }
    }
    return lines.values().stream();
  }

  private void print(List<String> labels, List<String> figures, List<List<String>> lines) {
    TextTable table = new TextTable(terminal, CELL_CHARS);
    table.columns(
        Stream.concat(labels.stream(), figures.stream()).toList(),
        IntStream.range(0, labels.size() + figures.size())
            .mapToObj(i -> i >= labels.size())
            .toList());
    lines.forEach(table::row);
    table.end();
  }
}
