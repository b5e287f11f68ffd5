package dev.sluice.cli.command;

import dev.sluice.catalog.export.Export;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.schemas.project.Project;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Write a table, view or mart to a CSV, JSON Lines or GeoJSON file.")
final class ExportCommand extends ProjectCommand {
  @Parameters(paramLabel = "TABLE")
  String table = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      required = true,
      description = "Ends in .csv, .jsonl or .geojson.")
  Path file = Path.of("");

  @Option(
      names = "--verbatim",
      description = "In CSV, put no apostrophe before text that a spreadsheet would compute.")
  boolean verbatim;

  @Override
  int run(Project project) {
    try (Stack stack = new Stack(project)) {
      Export.Result result =
          sluice
              .reading(stack, session -> Export.write(session, table, file, !verbatim))
              .orElseThrow(() -> Export.missing(table));
      sluice.terminal.say(
          String.format(
              Locale.ROOT,
              "Wrote %,d %s to %s",
              result.rows(),
              result.rows() == 1 ? "row" : "rows",
              file));
      if (result.guardedCells() > 0) {
        sluice.terminal.note(
            "Texts that got an apostrophe, so that no spreadsheet computes them: "
                + result.guardedCells()
                + ". --verbatim leaves them as they are");
      }
      return Sluice.DONE;
    }
  }
}
