package dev.sluice.ingest.dido;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ProjectFolder;
import dev.sluice.schemas.project.Setting;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What {@code config.yaml} and {@code .env} say about a project as a whole. */
public final class DidoConfig {
  /** DiDo's periods and dates have no time of day. */
  static final ZoneId ZONE = ZoneId.of("UTC");

  static final String KEY_VARIABLE = "DIDO_KEY";
  static final String SECRET_VARIABLE = "DIDO_SECRET";
  private static final String POSTGRES_VARIABLE = "SLUICE_POSTGRES";

  final Keys keys;
  final Notes notes = new Notes();
  private final Path directory;
  private final Path root;
  private final Path work;
  private final String schema;
  private final Optional<String> foreignSchema;
  private final Map<String, String> environment;

  /**
   * Reads the two files.
   *
   * @param variables those of the process
   */
  public DidoConfig(Path directory, Map<String, String> variables) {
    this.directory = directory;
    if (!Files.exists(file(directory))) {
      throw new ConfigurationException(
          "Cannot find %s; name the DiDo project's folder with -p".formatted(file(directory)));
    }
    keys = new Keys(Setting.foreign(file(directory)));
    Path secrets = directory.resolve("config/.env");
    if (Files.exists(secrets)) {
      keys.overriddenBy(new Keys(Setting.foreign(secrets)));
    }
    root = Path.of(keys.require("ROOT_DIR").text()).normalize();
    work = Path.of(keys.require("WORK_DIR").text()).normalize();
    Keys servers = new Keys(keys.require("SERVER_CONFIGS"));
    schema =
        new Keys(servers.require("DATA_SERVER_CONFIG"))
            .require("POSTGRES_SCHEMA")
            .text()
            .toLowerCase(Locale.ROOT);
    foreignSchema =
        servers
            .find("FOREIGN_SERVER_CONFIG")
            .flatMap(server -> new Keys(server).text("POSTGRES_SCHEMA"));
    servers.find("ODL_SERVER_CONFIG");
    servers.reportRest(notes);
    environment = environment(variables);
    keys.find("HOST")
        .ifPresent(
            host ->
                notes.add(
                    host,
                    "Is only an alias, so neither it nor the servers' ports and databases are used. The target is the schema %s of %s"
                        .formatted(
                            schema,
                            environment.containsKey(POSTGRES_VARIABLE)
                                ? POSTGRES_VARIABLE
                                : "the embedded Postgres; SLUICE_POSTGRES names another")));
  }

  /** Tells whether a folder holds a DiDo project, and no project of Sluice's own. */
  public static boolean governs(Path directory) {
    return Files.exists(file(directory)) && !Files.exists(directory.resolve("sluice.yaml"));
  }

  private static Path file(Path directory) {
    return directory.resolve("config/config.yaml");
  }

  /** Returns a project with no datasets, which tells where Postgres and Kafka are. */
  public Project servers() {
    return project(Translation.yaml(Map.of("name", schema, "datasets", Map.of())));
  }

  /** Returns the project as it was last imported, for the commands that work on what is loaded. */
  public Project imported() {
    return Files.exists(translationFile())
        ? project(ProjectFolder.text(translationFile()))
        : servers();
  }

  /** Returns the text of {@code config.yaml}, without any line that sets a secret. */
  public String text() {
    return ProjectFolder.text(file(directory))
        .replaceAll("(?m)^.*\\b(\\w*PASSWORD|POSTGRES_PW|SECRET|KEY)\\W*:.*$", "");
  }

  public Path directory() {
    return directory;
  }

  /** Returns a path below {@code ROOT_DIR}, relative to the project unless that is absolute. */
  public Path root(String folder, String supplier) {
    return root.resolve(folder).resolve(supplier);
  }

  /** The same below {@code WORK_DIR}. */
  public Path work(String path) {
    return work.resolve(path);
  }

  Project project(String yaml) {
    return ProjectFolder.read(
        directory,
        Path.of("The translation, as `sluice dido convert` writes it"),
        yaml,
        environment);
  }

  Path translationFile() {
    return directory.resolve(work("imported.yaml"));
  }

  Path file() {
    return file(directory);
  }

  String schema() {
    return schema;
  }

  String dataFile(String supplier, String name) {
    return name.contains("://") ? name : root("data", supplier).resolve(name).toString();
  }

  boolean isOnDisk(String file) {
    return !file.contains("://") && Files.isRegularFile(directory.resolve(file));
  }

  String foreignTable(String name) {
    return foreignSchema
        .filter(unused -> !name.contains("."))
        .map(foreign -> foreign + "." + name)
        .orElse(name);
  }

  /** Secrets travel as variables, so that no translation holds them. */
  private Map<String, String> environment(Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(variables);
    all.remove(POSTGRES_VARIABLE, "");
    keys.text("KEY").ifPresent(key -> all.putIfAbsent(KEY_VARIABLE, key));
    keys.text("SECRET").ifPresent(secret -> all.putIfAbsent(SECRET_VARIABLE, secret));
    Optional<String> user = keys.text("POSTGRES_USER");
    String password =
        keys.text("POSTGRES_PASSWORD", "POSTGRES_PW")
            .map(text -> "&password=" + URLEncoder.encode(text, UTF_8))
            .orElse("");
    String url = all.get(POSTGRES_VARIABLE);
    if (user.isPresent() && url != null && !url.contains("@") && !url.contains("user=")) {
      all.put(
          POSTGRES_VARIABLE,
          url
              + (url.contains("?") ? "&" : "?")
              + "user="
              + URLEncoder.encode(user.get(), UTF_8)
              + password);
    } else {
      keys.reportIdle(
          notes, "it is the login for a SLUICE_POSTGRES that names no user", "POSTGRES_USER");
    }
    return all;
  }
}
