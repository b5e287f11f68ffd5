package dev.sluice.cli.command;

import dev.sluice.catalog.statistics.Profile;
import dev.sluice.catalog.statistics.Statistics;
import dev.sluice.cli.output.StatisticsReport;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "stats",
    description = "Show column statistics of a mart, or of a delivery beside the one before.")
final class StatsCommand extends ProjectCommand {
  @Parameters(index = "0", paramLabel = "TABLE")
  String table = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DELIVERY",
      description = "Default: the latest.")
  Optional<String> delivery = Optional.empty();

  @Option(names = "--json", description = "Print as JSON.")
  boolean json;

  @Override
  int run(Project project) {
    try (Stack stack = new Stack(project)) {
      List<Profile> profiles =
          sluice
              .reading(stack, session -> new Statistics(session, project).of(table, delivery))
              .orElseThrow(
                  () ->
                      new ConfigurationException(
                          "Cannot show statistics: nothing is loaded yet; `sluice run` loads the project"));
      if (json) {
        sluice.terminal.out().println(Json.write(profiles));
      } else {
        new StatisticsReport(sluice.terminal, profiles).print();
      }
    }
    return Sluice.DONE;
  }
}
