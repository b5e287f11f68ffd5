package dev.sluice.cli.command;

import dev.sluice.ingest.draft.ProjectDraft;
import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "init",
    description = "Write a sluice.yaml from sample files: types, formats and a likely key.")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class InitCommand implements Callable<Integer> {
  @ParentCommand Sluice sluice;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Paths or addresses.")
  List<String> files = new ArrayList<>();

  @Option(names = "--force", description = "Overwrite the sluice.yaml that is there.")
  boolean force;

  @Override
  public Integer call() {
    Path directory = sluice.directory.toAbsolutePath().normalize();
    Path file = directory.resolve("sluice.yaml");
    if (Files.exists(file) && !force) {
      throw new ConfigurationException(
          "Cannot write " + file + ": it exists. Name another folder with -p, or use --force");
    }
    String yaml = ProjectDraft.of(directory, files);
    try {
      Files.createDirectories(directory);
      Files.writeString(file, yaml);
    } catch (IOException e) {
      throw new ConfigurationException("Cannot write " + file + ": " + e, e);
    }
    yaml.lines().forEach(sluice.terminal::say);
    sluice.project();
    sluice.terminal.note("Wrote " + file + ". Look it over, and then load it with `sluice run`");
    return Sluice.DONE;
  }
}
