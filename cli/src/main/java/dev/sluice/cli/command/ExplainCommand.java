package dev.sluice.cli.command;

import java.util.List;

import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.MartQuery;
import dev.sluice.schemas.project.Project;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Say how a mart is maintained (delta, regroup or replace), and why.")
final class ExplainCommand extends ProjectCommand {
  @Parameters(paramLabel = "MART", description = "The name of a file in marts/, without .sql.")
  String mart = "";

  @Override
  int run(Project project) {
    List<String> marts = project.marts().stream().map(MartQuery::name).toList();
    if (!marts.contains(mart)) {
      throw new ConfigurationException(
          "Cannot explain %s: there is no file marts/%1$s.sql. The marts are: %s".formatted(mart, marts.isEmpty() ? "none" : String.join(", ", marts)));
    }
    return Sluice.DONE;
  }
}
