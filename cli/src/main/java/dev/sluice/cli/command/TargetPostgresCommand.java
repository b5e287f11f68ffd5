package dev.sluice.cli.command;

import dev.sluice.cli.output.Terminal;
import dev.sluice.cli.wiring.TargetProject;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.ingest.singer.target.PostgresTarget;
import dev.sluice.ingest.singer.target.TargetSettings;
import dev.sluice.schemas.project.Project;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "target-postgres",
    description = "Singer target: load streams into Postgres, with history.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TargetPostgresCommand implements Callable<Integer> {
  @ParentCommand Sluice sluice;
  @Mixin TargetInput input;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      required = true,
      description =
          "The config of datamill's, MeltanoLabs' or PipelineWise's target. ENV reads TARGET_POSTGRES_*. Several are merged.")
  private List<String> configFiles;

  @Override
  public Integer call() {
    Terminal terminal = sluice.terminal;
    Config config = Config.read(configFiles, "TARGET_POSTGRES_", sluice.environment);
    TargetSettings settings = TargetSettings.read(config);
    config.unused().ifPresent(terminal::note);
    InputStream in = input.open();
    Project project = TargetProject.of(settings, sluice.environment);
    try (Workshop workshop = sluice.workshop(project)) {
      PostgresTarget target = new PostgresTarget(settings, workshop.session(), terminal::note);
      target.awaitTurn();
      workshop.reconcile();
      target.load(
          workshop.courier(),
          TargetProject.declarer(project, workshop.session(), terminal::note),
          input.name(),
          in,
          state -> {
            terminal.out().println(state);
            terminal.out().flush();
          });
    }
    return Sluice.DONE;
  }
}
