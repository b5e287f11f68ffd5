package dev.sluice.cli.command;

import dev.sluice.cli.output.Summary;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.delivery.Outcome;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "replay", description = "Run rejected rows again under today's settings.")
final class ReplayCommand extends ProjectCommand {
  @Parameters(index = "0", paramLabel = "DATASET")
  String name = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DELIVERY",
      description = "A period or a file's name (default: all).")
  Optional<String> delivery = Optional.empty();

  @Override
  int run(Project project) {
    try (Workshop workshop = sluice.workshop(project)) {
      Dataset dataset = workshop.project().dataset(name);
      workshop.declare();
      Summary summary = workshop.summary("replayed");
      List<Outcome> outcomes = workshop.corrections().replay(dataset, delivery);
      outcomes.forEach(summary::add);
      if (outcomes.isEmpty()) {
        sluice.terminal.say("No loaded delivery of " + name + " has rejected rows");
      }
      return Sluice.exitCode(summary.print());
    }
  }
}
