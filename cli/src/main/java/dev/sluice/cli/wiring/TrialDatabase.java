package dev.sluice.cli.wiring;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.common.utils.Utils;

/**
 * A Postgres on which to try a project. Only Postgres can judge a mart, and a command that changes
 * nothing must not leave one in the project's folder.
 */
public final class TrialDatabase {
  private TrialDatabase() {}

  /**
   * Does work that only reads, given the project with the datasets that its sources discovered,
   * earlier or just now.
   */
  public static <T> T use(
      Project project, List<Discovery> found, BiFunction<Session, Project, T> work) {
    try (Stack stack = new Stack(project)) {
      return stack.hasDatabase()
          ? use(stack, project, found, work)
          : useScratch(project, found, work);
    }
  }

  private static <T> T useScratch(
      Project project, List<Discovery> found, BiFunction<Session, Project, T> work) {
    try {
      Path scratch = Files.createTempDirectory("sluice-check");
      try (Stack stack = new Stack(project, scratch.resolve("state"))) {
        return use(stack, project, found, work);
      } finally {
        Utils.delete(scratch.toFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T use(
      Stack stack, Project project, List<Discovery> found, BiFunction<Session, Project, T> work) {
    try (Session session = stack.database().connect()) {
      return work.apply(session, new Discoveries(session).addTo(project, found));
    }
  }
}
