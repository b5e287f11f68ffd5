package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What sets one mart builder apart from the others of its project, and so comes from the
 * environment.
 *
 * @param instance its name in the consumer group
 * @param stateDirectory where it keeps its stores
 * @param standbyReplicas how many other builders keep a warm copy of each store
 */
public record BuilderSettings(
    Optional<String> instance, Optional<Path> stateDirectory, int standbyReplicas) {

  static BuilderSettings read(Map<String, String> environment) {
    return new BuilderSettings(
        matching(
            environment, "SLUICE_INSTANCE", "[\\w.-]{1,200}", "letters, digits, dots and dashes"),
        ProjectFolder.variable(environment, "SLUICE_STATE_DIR").map(Path::of),
        matching(environment, "SLUICE_STANDBY_REPLICAS", "\\d{1,2}", "a number from 0 to 99")
            .map(Integer::parseInt)
            .orElse(0));
  }

  private static Optional<String> matching(
      Map<String, String> environment, String name, String pattern, String expected) {
    Optional<String> value = ProjectFolder.variable(environment, name);
    if (value.isPresent() && !value.get().matches(pattern)) {
      throw new ConfigurationException(
          "Cannot use %s=%s: expected %s".formatted(name, value.get(), expected));
    }
    return value;
  }
}
