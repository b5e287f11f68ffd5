package dev.sluice.cli.correction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Epochs;
import dev.sluice.cli.TestProject;
import dev.sluice.embedded.TestServices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a user does to Postgres and Kafka behind Sluice's back. */
public final class ByHand {
  private ByHand() {}

  /** Runs statements, in which {@code meta.} stands for the project's ledger. */
  public static void sql(TestProject project, String statements) {
    try (Session session = project.database().connect()) {
      session.execute(statements.replace("meta.", project.name + "_meta."));
    }
  }

  public static List<String> ledger(TestProject project, String dataset, String columns) {
    return project.rows(
        "SELECT %s FROM %s_meta.deliveries WHERE dataset = '%s' ORDER BY id"
            .formatted(columns, project.name, dataset));
  }

  /** Returns a dataset's versions as their columns and the months in which they begin and end. */
  static List<String> history(TestProject project, String dataset, String columns) {
    return project.rows(
        "SELECT %s, to_char(_valid_from, 'Mon'), to_char(_valid_to, 'Mon') FROM %s_history ORDER BY 1, _valid_from"
            .formatted(columns, dataset));
  }

  public static Epoch epoch(TestProject project) {
    try (Session session = project.database().connect()) {
      return Epochs.current(session).orElseThrow();
    }
  }

  public static Cluster kafka() {
    return new Cluster(TestServices.kafka(), Map.of());
  }

  public static void delete(Path directory) throws IOException {
    assertThat(directory).isDirectory();
    org.apache.kafka.common.utils.Utils.delete(directory.toFile());
  }
}
