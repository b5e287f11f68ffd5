package dev.sluice.cli.command;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Session;
import dev.sluice.cli.output.ProgressDisplay;
import dev.sluice.cli.output.Summary;
import dev.sluice.cli.wiring.Workshop;
import dev.sluice.ingest.delivery.Loader;
import dev.sluice.ingest.dido.DidoConfig;
import dev.sluice.ingest.dido.DidoImport;
import dev.sluice.ingest.dido.DidoProject;
import dev.sluice.ingest.dido.Translation;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.ScopeType;

@Command(
    name = "dido",
    description = "Run or convert a project of DiDo.",
    synopsisSubcommandLabel = "COMMAND")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class DidoCommand {
  @ParentCommand Sluice sluice;

  @Option(
      names = {"-d", "--delivery"},
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "The delivery file: a name under config/, or a path (default: delivery.yaml).")
  Optional<String> deliveryFile = Optional.empty();

  @Command(
      name = "import",
      description = "Load the deliveries of a DiDo project as it stands on disk.")
  int load() {
    DidoProject source = read();
    try (Workshop workshop = sluice.workshop(source.config().servers())) {
      Session session = workshop.session();
      DidoImport dido = new DidoImport(source, session, sluice.terminal::note);
      workshop.declareDido(dido.project(), dido::prepare);
      Summary summary = workshop.summary("loaded");
      Loader loader =
          new Loader(
              dido.project(), session, workshop.courier(), new ProgressDisplay(sluice.terminal));
      List<Path> reports = dido.load(loader, summary::add);
      boolean loaded = summary.print();
      reports.forEach(report -> sluice.terminal.say("Error report: " + report));
      return Sluice.exitCode(loaded);
    }
  }

  @Command(
      name = "convert",
      description = "Write the sluice.yaml that does what a DiDo project does.")
  int convert(
      @Option(names = "--force", description = "Overwrite a sluice.yaml that exists.")
          boolean force) {
    Translation translation = Translation.of(read());
    Path file = translation.config().directory().resolve("sluice.yaml");
    if (Files.exists(file) && !force) {
      throw new ConfigurationException(
          "Cannot write " + file + ": it exists. To overwrite it, use --force");
    }
    translation.notes().forEach(sluice.terminal::note);
    Project project = translation.project();
    translation.write(file);
    sluice.terminal.say(
        "Wrote "
            + file
            + ", with the datasets "
            + project.datasets().stream().map(Dataset::name).collect(joining(", ")));
    return Sluice.DONE;
  }

  private DidoProject read() {
    return DidoProject.read(new DidoConfig(sluice.directory(), sluice.environment), deliveryFile);
  }
}
