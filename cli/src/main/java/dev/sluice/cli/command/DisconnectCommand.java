package dev.sluice.cli.command;

import static java.util.stream.Collectors.joining;

import dev.sluice.cli.wiring.SourceDatabases;
import dev.sluice.ingest.cdc.SourceDatabase;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.SourceSettings;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "disconnect",
    description = "Remove a cdc source's replication slot and publications. Its datasets stay.")
final class DisconnectCommand extends ProjectCommand {
  @Parameters(paramLabel = "SOURCE")
  String name = "";

  @Override
  int run(Project project) {
    List<SourceSettings.Cdc> sources = SourceDatabases.of(project);
    SourceSettings.Cdc source =
        sources.stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new ConfigurationException(
                        "Cannot find the cdc source '%s' in sluice.yaml, which has: %s"
                            .formatted(
                                name,
                                sources.stream()
                                    .map(SourceSettings::name)
                                    .collect(joining(", ")))));
    try (SourceDatabase database = SourceDatabases.connect(project, source)) {
      List<String> removed = database.disconnect();
      sluice.terminal.say(
          removed.isEmpty()
              ? "The source " + name + " holds nothing of Sluice's"
              : "Removed " + String.join(", ", removed));
    }
    return Sluice.DONE;
  }
}
