package dev.sluice.cli.correction;

import dev.sluice.cli.TestProject;
import java.util.List;

/**
 * A command that can be repeated until it succeeds, and what its success does to the model.
 *
 * @param project the folder whose settings it runs under
 */
public record Operation(TestProject project, List<String> arguments, Runnable onSuccess) {
  /** Runs the command once, in this process. */
  public TestProject.Result attempt() {
    return project.sluice(arguments.toArray(String[]::new));
  }

  public void run() {
    attempt().expect(0);
    onSuccess.run();
  }

  @Override
  public String toString() {
    return String.join(" ", arguments);
  }
}
