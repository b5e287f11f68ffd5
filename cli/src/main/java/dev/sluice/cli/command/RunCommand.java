package dev.sluice.cli.command;

import dev.sluice.builder.mart.Marts;
import dev.sluice.cli.output.MapHint;
import dev.sluice.cli.output.Summary;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.project.Project;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "run", description = "Load all that is pending, and print a summary.")
final class RunCommand extends ProjectCommand {
  @Override
  int run(Project project) {
    try (Workshop workshop = sluice.workshop(project)) {
      workshop.declare();
      Summary summary = workshop.summary("loaded");
      workshop.loader(workshop.courier()).loadPending(summary::add);
      Optional<SluiceException> failure =
          workshop.feeds(workshop.builder()::checkHealth).catchUp(workshop.session(), summary::add);
      new Marts(workshop.session()).refreshUntracked();
      boolean loaded = summary.print();
      if (failure.isPresent()) {
        return Sluice.exitCode(failure.get());
      }
      workshop.requireMarts();
      boolean fresh = summary.printMarts();
      MapHint.print(sluice.terminal, workshop.session(), project);
      summary.requireReached();
      return Sluice.exitCode(loaded && fresh);
    }
  }
}
