package dev.sluice.cli.command;

import dev.sluice.builder.verify.ProjectCheck;
import dev.sluice.cli.wiring.TrialDatabase;
import dev.sluice.ingest.delivery.Loader;
import dev.sluice.schemas.project.Project;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "check", description = "Validate the project, marts included, and change nothing.")
final class CheckCommand extends ProjectCommand {
  @Override
  int run(Project project) {
    TrialDatabase.use(project, ProjectCheck::run).forEach(sluice.terminal::say);
    List<String> faults = Loader.listingFaults(project);
    faults.forEach(sluice.terminal::note);
    if (faults.isEmpty()) {
      sluice.terminal.say("The project " + project.name() + " is valid");
    }
    return Sluice.exitCode(faults.isEmpty());
  }
}
