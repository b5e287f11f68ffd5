package dev.sluice.cli.command;

import dev.sluice.builder.verify.ProjectCheck;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.cli.wiring.SourceDatabases;
import dev.sluice.cli.wiring.Stack;
import dev.sluice.ingest.delivery.Loader;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine.Command;

@Command(name = "check", description = "Validate the project, marts included, and change nothing.")
final class CheckCommand extends ProjectCommand {
  @Override
  int run(Project project) {
    List<Discovery> found = SourceDatabases.discover(project, sluice.terminal::note);
    List<String> changes;
    try (Stack stack = new Stack(project)) {
      changes =
          stack.hasDatabase()
              ? check(stack, project, found)
              : checkOnScratchDatabase(project, found);
    }
    changes.forEach(sluice.terminal::say);
    List<String> faults = Loader.listingFaults(project);
    faults.forEach(sluice.terminal::note);
    if (faults.isEmpty()) {
      sluice.terminal.say("The project " + project.name() + " is valid");
    }
    return Sluice.exitCode(faults.isEmpty());
  }

  /** Only Postgres can judge a mart, and a check must not leave one in the project's folder. */
  private static List<String> checkOnScratchDatabase(Project project, List<Discovery> found) {
    try {
      Path scratch = Files.createTempDirectory("sluice-check");
      try (Stack stack = new Stack(project, scratch.resolve("state"))) {
        return check(stack, project, found);
      } finally {
        Utils.delete(scratch.toFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> check(Stack stack, Project project, List<Discovery> found) {
    try (Session session = stack.database().connect()) {
      return ProjectCheck.run(session, new Discoveries(session).addTo(project, found));
    }
  }
}
