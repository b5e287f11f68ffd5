package dev.sluice.cli.output;

import dev.sluice.ingest.delivery.DryRun;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import java.util.Collections;
import java.util.List;

/** Prints what a load would make of a file. */
public final class DryRunReport {
  private static final int PROBLEMS_SHOWN = 50;
  private static final int CELL_CHARS = 60;

  private DryRunReport() {}

  public static void print(
      Terminal terminal, Dataset dataset, String location, DryRun.Result result) {
    if (!result.rows().isEmpty()) {
      TextTable table = new TextTable(terminal, CELL_CHARS);
      table.columns(
          dataset.columns().stream().map(Column::name).toList(),
          Collections.nCopies(dataset.columns().size(), false));
      result.rows().forEach(table::row);
      table.end();
      terminal.say("");
    }
    if (result.read() > 0 || result.refusal().isEmpty()) {
      TextTable.print(
          terminal,
          List.of("read", "good", "filtered", "rejected", "warnings"),
          List.of(
              List.of(
                  result.read(),
                  result.good(),
                  result.filtered(),
                  result.rejected(),
                  result.warnings())));
    }
    result.notes().forEach(terminal::say);
    result.problems().stream()
        .limit(PROBLEMS_SHOWN)
        .forEach(problem -> terminal.note(Summary.describe(location, problem)));
    if (result.rejected() + result.warnings() > PROBLEMS_SHOWN) {
      terminal.note("  and " + (result.rejected() + result.warnings() - PROBLEMS_SHOWN) + " more");
    }
    result
        .refusal()
        .ifPresentOrElse(
            cause -> terminal.note("The file would be refused: " + cause),
            () -> terminal.say("The file fits " + dataset.name() + ". Nothing was loaded"));
  }
}
