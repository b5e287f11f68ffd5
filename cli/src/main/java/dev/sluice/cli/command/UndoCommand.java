package dev.sluice.cli.command;

import dev.sluice.cli.output.Summary;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "undo", description = "Take a delivery back, as if it had never come.")
final class UndoCommand extends ProjectCommand {
  @Parameters(index = "0", paramLabel = "DATASET")
  String name = "";

  @Parameters(
      index = "1",
      paramLabel = "DELIVERY",
      description = "A period or a file's name; NAME#ID picks one of several.")
  String delivery = "";

  @Override
  int run(Project project) {
    Dataset dataset = project.dataset(name);
    try (Workshop workshop = sluice.workshop(project)) {
      workshop.declare();
      Summary summary = workshop.summary("undone");
      summary.add(workshop.corrections().undo(dataset, delivery));
      return Sluice.exitCode(summary.print());
    }
  }
}
