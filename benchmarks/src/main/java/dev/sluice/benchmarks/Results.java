package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The measured times, and their medians as Markdown. */
final class Results {
  private record Cell(Entrant entrant, Step step) {}

  private static final List<Step> LOADS = List.of(Step.FIRST_LOAD, Step.SECOND_LOAD);

  private final Map<Cell, Times> times = new HashMap<>();
  private final Set<Entrant> entrants = new TreeSet<>();

  void add(Entrant entrant, Step step, Duration time) {
    entrants.add(entrant);
    times.computeIfAbsent(new Cell(entrant, step), cell -> new Times()).add(time);
  }

  String markdown() {
    StringBuilder text = new StringBuilder("| | First load | Second load |");
    boolean withSluice = entrants.contains(Entrant.SLUICE);
    text.append(
        withSluice
            ? " First ÷ Sluice | Second ÷ Sluice |\n|---|--:|--:|--:|--:|\n"
            : "\n|---|--:|--:|\n");
    for (Entrant entrant : entrants) {
      List<String> cells = new ArrayList<>(List.of(entrant.title()));
      LOADS.forEach(load -> cells.add(time(new Cell(entrant, load))));
      if (withSluice) {
        LOADS.forEach(
            load -> cells.add(ratio(new Cell(entrant, load), new Cell(Entrant.SLUICE, load))));
      }
      text.append(row(cells));
    }
    if (withSluice) {
      text.append("\n| Sluice | Time | ÷ its load |\n|---|--:|--:|\n");
      for (Step step : List.of(Step.UNDO_SECOND, Step.RECOVER, Step.UNDO_FIRST)) {
        Cell cell = new Cell(Entrant.SLUICE, step);
        text.append(
            row(
                List.of(
                    step.title(), time(cell), ratio(cell, new Cell(Entrant.SLUICE, step.load())))));
      }
    }
    return text.toString();
  }

  private static String row(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private String time(Cell cell) {
    return times(cell).describe();
  }

  private String ratio(Cell cell, Cell base) {
    return String.format(Locale.ROOT, "%.2f", times(cell).median() / times(base).median());
  }

  private Times times(Cell cell) {
    return requireNonNull(times.get(cell));
  }
}
