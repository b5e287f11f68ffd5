package dev.sluice.cli.command;

import dev.sluice.catalog.AdHocQuery;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.cli.output.CsvTable;
import dev.sluice.cli.output.TextTable;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.schemas.project.Project;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "rejects", description = "List a dataset's rejected rows, with their reasons.")
final class RejectsCommand extends ProjectCommand {
  private static final int CELL_CHARS = 300;

  @Parameters(paramLabel = "DATASET")
  String name = "";

  @Option(names = "--csv", description = "Print as CSV, with every record in full.")
  boolean csv;

  @Override
  int run(Project project) {
    try (Stack stack = new Stack(project)) {
      Project whole =
          sluice.reading(stack, session -> new Discoveries(session).addTo(project)).orElse(project);
      String dataset = whole.dataset(name).name();
      AdHocQuery.Results table =
          csv ? new CsvTable(sluice.terminal) : new TextTable(sluice.terminal, CELL_CHARS);
      table.columns(Rejects.Entry.HEADER, List.of(false, true, false, false, false, false));
      sluice.reading(
          stack,
          session -> {
            new Rejects(session).forEach(dataset, entry -> table.row(entry.cells()));
            return true;
          });
      table.end();
    }
    return Sluice.DONE;
  }
}
