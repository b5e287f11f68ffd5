package dev.sluice.cli.command;

import dev.sluice.catalog.AdHocQuery;
import dev.sluice.catalog.Session;
import dev.sluice.cli.output.CsvTable;
import dev.sluice.cli.output.TextTable;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.schemas.project.Project;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run SQL with the project's schema on the search path.")
final class SqlCommand extends ProjectCommand {
  @Parameters(paramLabel = "QUERY")
  String query = "";

  @Option(names = "--csv", description = "Print as psql --csv does.")
  boolean csv;

  @Override
  int run(Project project) {
    try (Stack stack = new Stack(project);
        Session session = stack.database().connect()) {
      AdHocQuery.run(
          session, query, csv ? new CsvTable(sluice.terminal) : new TextTable(sluice.terminal));
      return Sluice.DONE;
    }
  }
}
