package dev.sluice.ingest.singer.tap;

import dev.sluice.schemas.project.SourceSettings;
import dev.sluice.ingest.cdc.postgres.PostgresSource;
import dev.sluice.ingest.cdc.SourceDatabase;
import java.util.TreeMap;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.singer.protocol.Config;
import dev.sluice.ingest.singer.protocol.Login;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.UnreachableException;
import java.io.PrintWriter;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Discovers and syncs the tables of a Postgres server. */
public final class PostgresTap {
  private final Login login;
  private final List<String> databases;
  private final String defaultMethod;
  private final boolean qualifiedStreams;
  private final boolean positions;
private final String id;
private final PrintWriter out;
  private final Consumer<String> notes;

  public PostgresTap(Config config, PrintWriter out, Consumer<String> notes) {
    login = Login.read(config, "", "user", config.required("dbname")).withSsl(config);
    databases =
        config.text("filter_dbs").stream()
            .flatMap(list -> Arrays.stream(list.split(",", -1)))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    defaultMethod = config.text("default_replication_method").orElse("");
    qualifiedStreams = config.flag("include_schemas_in_destination_stream_name", false);
    positions = config.flag("debug_lsn", false);
id = config.text("tap_id").orElse("postgres");
if (!id.matches("[\\w-]+")) {
throw config.refuse("tap_id", "it names a replication slot, and may hold only letters, digits, '_' and '-'");
}
config.accept("itersize", "wal2json_message_format", "logical_poll_total_seconds");
    this.out = out;
    this.notes = notes;
  }

  /**
   * Prints the catalog of the {@code filter_dbs}, or else of every database that lets the user in.
   */
  public void discover() {
    ObjectNode catalog = SingerJson.object();
    ArrayNode streams = catalog.putArray("streams");
    forEachDatabase(database -> tables(database).forEach(table -> streams.add(table.entry())));
out.println(catalog.toPrettyString());
  }

  /** Prints the selected streams, from where the state left them. */
  public void sync(JsonNode catalog, ObjectNode state) {
    List<Selection> selections = select(catalog);
    TapOutput output = new TapOutput(out, state);
    selections.forEach(output::adopt);
    selections.sort(
        Comparator.comparing((Selection one) -> !output.wasInterruptedIn(one))
            .thenComparing(Selection::id));
    Map<String, List<Selection>> logged = new TreeMap<>();
for (Selection selection : selections) {
if (selection.method() == Selection.Method.LOG_BASED) {
logged.computeIfAbsent(selection.table().database(), database -> new ArrayList<>()).add(selection);
} else {
copy(selection, output);
}
}
logged.forEach((database, streams) -> {
try (SourceDatabase source = log(database, streams); LogSync sync = new LogSync(source, output, notes)) {
sync.sync(streams);
}
});
}

/** Removes the slots and publications that LOG_BASED has made, and names them. */
public List<String> disconnect() {
List<String> removed = new ArrayList<>();
forEachDatabase(database -> {
try (SourceDatabase source = log(database, List.of())) {
removed.addAll(source.disconnect());
}
});
return removed;
}

private void copy(Selection selection, TapOutput output) {
try (Session session = connect(selection.table().database())) {
TableCopy copy = new TableCopy(session, selection, output);
long rows = selection.method() == Selection.Method.INCREMENTAL ? copy.increment() : copy.whole();
output.syncing(Optional.empty());
notes.accept("%s: %,d rows".formatted(selection.id(), rows));
}
}

private SourceDatabase log(String database, List<Selection> streams) {
return new PostgresSource("tap", new SourceSettings.Cdc(id, "", login.to(database).url(), Optional.empty(),
streams.stream().map(stream -> stream.table().schema() + "." + stream.table().name()).toList()));
}

private void forEachDatabase(Consumer<String> visit) {
for (String database : databases.isEmpty() ? allDatabases() : databases) {
try {
visit.accept(database);
} catch (UnreachableException e) {
if (!databases.isEmpty() || database.equals(login.database())) {
throw e;
}
notes.accept(e.getMessage() + ". That database is left out");
}
}
}

private List<Selection> select(JsonNode catalog) {
    if (!catalog.path("streams").isArray()) {
      throw new ConfigurationException(
          "Cannot read the catalog: it has no 'streams'; --discover prints one");
    }
    Map<String, List<SourceTable>> tables = new HashMap<>();
    Map<String, Selection> byStream = new HashMap<>();
    for (CatalogEntry entry :
        catalog
            .get("streams")
            .valueStream()
            .map(CatalogEntry::new)
            .filter(CatalogEntry::selected)
            .toList()) {
      String database = entry.settings().path("database-name").asText(login.database());
      Selection selection =
          Selection.of(
              entry,
              tables.computeIfAbsent(database, this::tables),
              defaultMethod,
              qualifiedStreams, positions);
Selection rival = byStream.put(selection.stream(), selection);
      if (rival != null) {
        throw entry.refuse(
            "%s has the same stream name, so a target would replace one with the other. Change 'stream' in the catalog, or set 'include_schemas_in_destination_stream_name'"
                .formatted(rival.id()));
      }
    }
    if (byStream.isEmpty()) {
      notes.accept(
          "No stream is selected: set \"selected\": true in the metadata with the empty breadcrumb");
    }
    return new ArrayList<>(byStream.values());
  }

  private List<SourceTable> tables(String database) {
    try (Session session = connect(database)) {
      return SourceTable.all(session);
    }
  }

  private List<String> allDatabases() {
    try (Session session = connect(login.database())) {
      return session.query(
          "SELECT datname FROM pg_database WHERE datallowconn AND NOT datistemplate AND has_database_privilege(oid, 'CONNECT') ORDER BY 1",
          row -> row.getString(1));
    }
  }

  private Session connect(String database) {
    return new Database(login.to(database).url(), "pg_catalog", ZoneOffset.UTC).connect();
  }
}
