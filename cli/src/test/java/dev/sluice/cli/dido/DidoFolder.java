package dev.sluice.cli.dido;

import dev.sluice.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** A DiDo project on the shared services, in a schema of its own. */
final class DidoFolder {
  private static final String SERVERS =
      """
      ROOT_DIR: root
      WORK_DIR: work
      HOST: datawarehouse_dev
      SERVER_CONFIGS:
        DATA_SERVER_CONFIG: {POSTGRES_PORT: 5432, POSTGRES_DB: dwh, POSTGRES_SCHEMA: %1$s}
        FOREIGN_SERVER_CONFIG: {POSTGRES_SCHEMA: %1$s_legacy}
      """;

  final TestProject project;

  DidoFolder(Path directory) throws IOException {
    project = new TestProject(directory, "");
    Files.delete(directory.resolve("sluice.yaml"));
  }

  /** Takes {@code config.yaml} without its folders and servers. */
  DidoFolder config(String yaml) {
    return write("config/config.yaml", SERVERS.formatted(project.name) + yaml);
  }

  /** Describes a source of the supplier {@code shop}, whose code is its name in capitals. */
  DidoFolder source(String name, String schema) {
    write(
        "root/schemas/shop/" + name + ".meta.csv",
        "attribuut;waarde\nCode bronbestand;"
            + name.toUpperCase(Locale.ROOT)
            + "\nBronbestand decimaal;. \n");
    return write("root/schemas/shop/" + name + ".schema.csv", schema);
  }

  DidoFolder data(String file, String content) {
    return write("root/data/shop/" + file, content);
  }

  DidoFolder deliveries(String yaml) {
    return write("config/delivery.yaml", yaml);
  }

  DidoFolder write(String file, String content) {
    project.write(file, content);
    return this;
  }

  TestProject.Result load() {
    return project.sluice("dido", "import", "-d", "delivery.yaml");
  }

  TestProject.Result convert() {
    return project.sluice("dido", "convert", "--force");
  }

  String read(String file) throws IOException {
    return Files.readString(project.directory.resolve(file));
  }
}
