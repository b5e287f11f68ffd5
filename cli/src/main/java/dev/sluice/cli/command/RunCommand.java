package dev.sluice.cli.command;

import dev.sluice.builder.mart.Marts;
import dev.sluice.cli.output.Summary;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.schemas.project.Project;
import picocli.CommandLine.Command;

@Command(name = "run", description = "Load all that is pending, and print a summary.")
final class RunCommand extends ProjectCommand {
  @Override
  int run(Project project) {
    try (Workshop workshop = sluice.workshop(project)) {
      workshop.declare();
      Summary summary = workshop.summary("loaded");
      workshop.loader(workshop.courier()).loadPending(summary::add);
      new Marts(workshop.session()).refreshUntracked();
      boolean loaded = summary.print();
      workshop.requireMarts();
      boolean fresh = summary.printMarts();
      summary.requireReached();
      return Sluice.exitCode(loaded && fresh);
    }
  }
}
