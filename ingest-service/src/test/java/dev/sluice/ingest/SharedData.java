package dev.sluice.ingest;

import java.nio.file.Files;
import java.nio.file.Path;
import static org.assertj.core.api.Assertions.assertThat;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** Third-party data, which lies beside the repository. */
public final class SharedData {
  private SharedData() {}

  /** Returns a file or folder. Without it the test is skipped, or in CI fails. */
  public static Path path(String name) {
    Path path = Path.of(System.getProperty("sluice.root"), "..", "shared", "data", name);
    if (System.getenv("CI") != null) {
      assertThat(path).exists();
    }
    assumeTrue(Files.exists(path), () -> "There is no " + path);
    return path;
  }
}
