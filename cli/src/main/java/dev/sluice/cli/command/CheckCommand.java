package dev.sluice.cli.command;

import dev.sluice.builder.verify.ProjectCheck;
import dev.sluice.cli.output.DryRunReport;
import dev.sluice.cli.output.ProgressDisplay;
import dev.sluice.cli.wiring.SourceDatabases;
import dev.sluice.cli.wiring.TrialDatabase;
import dev.sluice.ingest.delivery.DryRun;
import dev.sluice.ingest.delivery.Loader;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.ingest.origin.Origins;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description =
        "Validate the project, marts included, or try a file on a dataset. Nothing changes.")
final class CheckCommand extends ProjectCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "DATASET")
  Optional<String> name = Optional.empty();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "A path, an address, or - for standard input.")
  Optional<String> file = Optional.empty();

  @Override
  int run(Project project) {
    return name.isEmpty() ? checkProject(project) : checkFile(project, project.dataset(name.get()));
  }

  private int checkFile(Project project, Dataset dataset) {
    Origin origin =
        Origins.named(
            file.orElseThrow(
                () ->
                    new ConfigurationException("Name the file to try: sluice check DATASET FILE")),
            dataset.deliveries());
    DryRun.Result result =
        DryRun.of(project, dataset, origin, new ProgressDisplay(sluice.terminal));
    DryRunReport.print(sluice.terminal, dataset, origin.location(), result);
    return Sluice.exitCode(result.refusal().isEmpty());
  }

  private int checkProject(Project project) {
    TrialDatabase.use(
            project, SourceDatabases.discover(project, sluice.terminal::note), ProjectCheck::run)
        .forEach(sluice.terminal::say);
    List<String> faults = Loader.listingFaults(project);
    faults.forEach(sluice.terminal::note);
    if (faults.isEmpty()) {
      sluice.terminal.say("The project " + project.name() + " is valid");
    }
    return Sluice.exitCode(faults.isEmpty());
  }
}
