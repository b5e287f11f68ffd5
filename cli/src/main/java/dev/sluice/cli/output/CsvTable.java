package dev.sluice.cli.output;

import dev.sluice.catalog.AdHocQuery;
import dev.sluice.schemas.row.DelimitedText;
import java.util.List;

/** Prints rows as {@code psql --csv} does. */
public record CsvTable(Terminal terminal) implements AdHocQuery.Results {
  @Override
  public void columns(List<String> names, List<Boolean> numeric) {
    row(names);
  }

  @Override
  public void row(List<String> cells) {
    terminal.out().append(DelimitedText.join(cells, ",")).append('\n');
  }

  @Override
  public void end() {
    terminal.out().flush();
  }
}
