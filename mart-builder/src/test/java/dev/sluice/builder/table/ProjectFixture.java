package dev.sluice.builder.table;

import dev.sluice.builder.mart.Marts;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.LedgerSchema;
import dev.sluice.embedded.TestServices;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.KafkaSettings;
import dev.sluice.schemas.project.MartQuery;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.ReadSettings;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A project with a schema of its own in the tests' Postgres. */
public abstract class ProjectFixture {
  protected final String name = "p" + UUID.randomUUID().toString().substring(0, 8);
  protected final Database database =
      new Database(TestServices.postgresUrl(), name, ZoneOffset.UTC);
  protected final Session session = database.connect();
  protected final Map<String, String> marts = new TreeMap<>();
  protected ZoneId zone = ZoneOffset.UTC;
  private final Map<String, Dataset> datasets = new LinkedHashMap<>();

  @AfterEach
  void disconnect() {
    session.close();
  }

  /**
   * Lists a dataset. A column is {@code name:type}, then perhaps {@code :untracked} or {@code
   * :was=NAME}.
   */
  protected void dataset(String dataset, Mode mode, List<String> key, String... columns) {
    datasets.put(
        dataset,
        Dataset.plain(
            dataset,
            mode,
            key,
            Stream.of(columns).map(ProjectFixture::column).toList(),
            ReadSettings.DEFAULT));
  }

  /** Lists the dataset {@code d}, in replace mode, with the key {@code id}. */
  protected void keyed(String... columns) {
    dataset("d", Mode.REPLACE, List.of("id"), columns);
  }

  protected void unlist(String dataset) {
    datasets.remove(dataset);
  }

  protected Project project() {
    return new Project(
        name,
        Path.of("."),
        zone,
        new KafkaSettings(Optional.empty(), Map.of(), 1),
        Optional.empty(),
        List.copyOf(datasets.values()),
        marts.entrySet().stream()
            .map(mart -> new MartQuery(mart.getKey(), mart.getValue()))
            .toList());
  }

  protected List<String> declare() {
    LedgerSchema.migrate(database, session);
    List<String> changes = new ArrayList<>(new Tables(session).declare(project()));
    changes.addAll(new Marts(session).declare(project()));
    return changes;
  }

  /**
   * Runs SQL in which {@code META} stands for the meta schema and {@code ROLE_} starts a role's
   * name.
   */
  protected void sql(String sql) {
    session.execute(expand(sql));
  }

  /** Inserts rows, given without their version columns, as the delivery {@code one}. */
  protected void insert(String table, String values) {
    sql("INSERT INTO " + table + " SELECT *, '2024-01-01Z', 'one' FROM (VALUES " + values + ") v");
  }

  /** Returns the sorted rows of a query, each as its values with commas between them. */
  protected List<String> rows(String query) {
    return session
        .query("SELECT q::text FROM (" + expand(query) + ") q", row -> row.getString(1))
        .stream()
        .map(row -> row.substring(1, row.length() - 1).replace("\"", ""))
        .sorted()
        .toList();
  }

  private String expand(String sql) {
    return sql.replace("META", name + "_meta")
        .replace("ROLE_", name + "_")
        .replace("SCHEMA_NAME", name);
  }

  private static Column column(String text) {
    String[] parts = text.split(":", 3);
    String setting = parts.length > 2 ? parts[2] : "";
    return new Column(
        parts[0],
        ColumnType.parse(parts[1]),
        List.of(),
        Optional.empty(),
        false,
        !setting.equals("untracked"),
        setting.startsWith("was=") ? Optional.of(setting.substring(4)) : Optional.empty(),
        Column.Cleaning.DEFAULT,
        Column.Rules.NONE);
  }
}
