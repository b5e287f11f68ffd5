package dev.sluice.cli.output;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.AdHocQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Prints rows in aligned columns. The first rows set the widths, so that the rest can stream. */
public final class TextTable implements AdHocQuery.Results {
  private static final int ROWS_THAT_SET_WIDTHS = 1000;
  private static final int WIDEST_PADDING = 100;

  private final Terminal terminal;
  private final int maxCellChars;
  private final List<List<String>> held = new ArrayList<>();
  private List<Boolean> numeric = List.of();
  private int[] widths = {};

  public TextTable(Terminal terminal) {
    this(terminal, Integer.MAX_VALUE);
  }

  public TextTable(Terminal terminal, int maxCellChars) {
    this.terminal = terminal;
    this.maxCellChars = maxCellChars;
  }

  /** Prints a whole table, in which the cells that are numbers stand to the right. */
  public static void print(Terminal terminal, List<String> names, List<List<Object>> rows) {
    if (!rows.isEmpty()) {
      TextTable table = new TextTable(terminal);
      table.columns(
          names,
          IntStream.range(0, names.size())
              .mapToObj(i -> rows.stream().anyMatch(row -> row.get(i) instanceof Number))
              .toList());
      rows.forEach(
          row ->
              table.row(
                  row.stream()
                      .map(
                          cell ->
                              cell instanceof Number number
                                  ? String.format(Locale.ROOT, "%,d", number.longValue())
                                  : cell.toString())
                      .toList()));
      table.end();
    }
  }

  @Override
  public void columns(List<String> names, List<Boolean> numeric) {
    this.numeric = numeric;
    widths = new int[0];
    row(names);
  }

  @Override
  public void row(List<String> cells) {
    held.add(cells.stream().map(this::oneLine).toList());
    if (held.size() >= ROWS_THAT_SET_WIDTHS) {
      end();
    }
  }

  @Override
  public void end() {
    if (widths.length == 0) {
      widths =
          IntStream.range(0, numeric.size())
              .map(
                  i ->
                      Math.min(
                          WIDEST_PADDING,
                          held.stream().mapToInt(row -> width(row.get(i))).max().orElse(0)))
              .toArray();
      held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    }
    for (List<String> row : held) {
      terminal.say(
          IntStream.range(0, row.size())
              .mapToObj(i -> pad(row.get(i), i))
              .collect(joining("  "))
              .stripTrailing());
    }
    held.clear();
  }

  private String pad(String cell, int column) {
    String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
    return numeric.get(column) ? padding + cell : cell + padding;
  }

  private String oneLine(String cell) {
    String shown =
        width(cell) > maxCellChars
            ? cell.substring(0, cell.offsetByCodePoints(0, maxCellChars - 1)) + "…"
            : cell;
    return shown.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
