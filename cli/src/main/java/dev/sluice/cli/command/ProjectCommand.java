package dev.sluice.cli.command;

import dev.sluice.schemas.project.Project;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** A command on a project folder. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
abstract class ProjectCommand implements Callable<Integer> {
  @ParentCommand Sluice sluice;

  /** Does the work and returns the exit code. */
  abstract int run(Project project);

  @Override
  public final Integer call() {
    return run(sluice.project());
  }
}
