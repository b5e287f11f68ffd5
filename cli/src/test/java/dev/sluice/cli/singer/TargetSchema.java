package dev.sluice.cli.singer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import dev.sluice.ingest.singer.protocol.SingerJson;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** A schema of its own on the shared services, and {@code target-postgres} set up to load it. */
final class TargetSchema implements AutoCloseable {
  static final String YAML = "sources: {target-postgres: {singer: ['true']}}";

  final TestProject project;
  final Session session;

  TargetSchema(Path folder) {
    project = new TestProject(folder, YAML);
    project.environment.put("XDG_STATE_HOME", folder.resolve("state").toString());
    session = project.database().connect();
  }

  /** Keeps a mart builder up, so that each run is quick. */
  TargetSchema serving() {
    project.serving();
    return this;
  }

  ObjectNode datamill() {
    return login("postgres_", "postgres_username", "postgres_database")
        .put("postgres_schema", project.name);
  }

  ObjectNode meltano() {
    return login("", "user", "database").put("default_target_schema", project.name);
  }

  ObjectNode pipelinewise() {
    return login("", "user", "dbname").put("default_target_schema", project.name);
  }

  TestProject.Result load(ObjectNode config, Path input) {
    return project.sluice("target-postgres", "--config", file(config), "--input", input.toString());
  }

  TestProject.Result load(ObjectNode config, String... messages) {
    return load(config, project.write("input.singer", String.join("\n", messages)));
  }

  String file(ObjectNode config) {
    return project.write("target.json", config.toString()).toString();
  }

  /** Returns each row's values as Postgres prints them, between bars. */
  List<String> rows(String query) {
return rows(session, query);
}

static List<String> rows(Session session, String query) {
    return session.query(
        query,
        row -> {
          StringJoiner values = new StringJoiner("|");
          for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            values.add(row.getString(i));
          }
          return values.toString();
        });
  }

  /** Returns the names and types of a table's own columns. */
  List<String> columns(String table) {
    return rows(
        "SELECT attname || ' ' || format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = '%s'::regclass AND attnum > 0 AND attname NOT IN ('_valid_from', '_delivery') ORDER BY attnum"
            .formatted(table));
  }

  /** In this and the next messages, a backtick stands for a double quote. */
  static String schema(String stream, String key, String properties) {
    return json(
        "{`type`: `SCHEMA`, `stream`: `%s`, `key_properties`: [%s], `schema`: {`properties`: {%s}}}"
            .formatted(stream, key, properties));
  }

  static String record(String stream, String fields) {
    return json("{`type`: `RECORD`, `stream`: `%s`, `record`: {%s}}".formatted(stream, fields));
  }

  static String record(String stream, int version, String fields) {
    return json(
        "{`type`: `RECORD`, `stream`: `%s`, `version`: %d, `record`: {%s}}"
            .formatted(stream, version, fields));
  }

  static String activate(String stream, int version) {
    return json(
        "{`type`: `ACTIVATE_VERSION`, `stream`: `%s`, `version`: %d}".formatted(stream, version));
  }

  static String state(String fields) {
    return json("{`type`: `STATE`, `value`: {%s}}".formatted(fields));
  }

  @Override
  public void close() throws Exception {
    session.close();
    project.close();
  }

  private static String json(String text) {
    return text.replace('`', '"');
  }

  private static ObjectNode login(String prefix, String userKey, String databaseKey) {
    return SingerJson.object()
        .put(prefix + "host", TapSource.SERVER.getHost())
        .put(prefix + "port", TapSource.SERVER.getPort())
        .put(userKey, TapSource.USER)
        .put(prefix + "password", TapSource.PASSWORD)
        .put(databaseKey, TapSource.SERVER.getPath().substring(1));
  }
}
