package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.builder.MartBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tests that share one running pipeline, and each define datasets of their own in it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 3, unit = TimeUnit.MINUTES)
abstract class ServedProjectTest {
  static final String CITIES = "mutation_key: id, columns: {id: integer, city: text}";

  /** A project file that lists none of its schema's datasets is taken for another project's. */
  private static final String IDLE = "  idle: {mode: append, columns: {n: integer}}\n";

  TestProject project;
  private int datasets;

  @BeforeAll
  void serve(@TempDir Path directory) {
    project = new TestProject(directory, "datasets:\n" + IDLE).serving(silence());
  }

  @AfterEach
  void removeMarts() throws IOException {
    Utils.delete(project.directory.resolve("marts").toFile());
  }

  @AfterAll
  void stop() throws Exception {
    project.close();
  }

  Duration silence() {
    return MartBuilder.SILENCE;
  }

  /** Takes {@code sluice.yaml} with its datasets last, one to a line or block. */
  TestProject define(String yaml) {
    return project.define(yaml + IDLE);
  }

  /**
   * Defines a new dataset in place of the others, given its settings as a YAML flow map's inside.
   */
  TestDataset dataset(String settings) {
    return dataset("UTC", settings);
  }

  TestDataset dataset(String timeZone, String settings) {
    String name = "data" + ++datasets;
    define("time_zone: %s\ndatasets:\n  %s: {%s}\n".formatted(timeZone, name, settings));
    return new TestDataset(project, name);
  }

  /** Returns a file of {@link #CITIES} with the ids from 1. */
  static String cities(int rows, String city) {
    return IntStream.rangeClosed(1, rows)
        .mapToObj(id -> id + "," + city + "\n")
        .collect(joining("", "id,city\n", ""));
  }
}
