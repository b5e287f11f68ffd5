package dev.sluice.ingest.cdc.postgres;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.cdc.SourceDatabase;
import dev.sluice.ingest.cdc.SourceTable;
import dev.sluice.ingest.cdc.engine.Change;
import dev.sluice.ingest.cdc.engine.Engine;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.SourceSettings;
import io.debezium.connector.postgresql.PostgresOffsetContext;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A Postgres database whose log is read with {@code pgoutput}. */
public final class PostgresSource implements SourceDatabase {
  private static final int READABLE_NAME_CHARS = 44;

  private final SourceSettings.Cdc settings;
  private final Database database;
  private final Session session;
  private final String name;
  private final int version;
  private final Publications publications;
  private final Slot slot;
  private final Survey survey;
  private final Map<String, Relation> relations = new LinkedHashMap<>();

  /** Connects. */
  public PostgresSource(String project, SourceSettings.Cdc settings) {
    this.settings = settings;
    database =
        new Database(settings.url(), "pg_catalog", ZoneOffset.UTC)
            .with(
                settings.password().map(password -> Map.of("password", password)).orElse(Map.of()));
    session = connect(database);
    // Slots are shared by a server's databases, and their names are short and plain.
    String readable =
        ("sluice_" + project + "_" + settings.name()).toLowerCase(Locale.ROOT).replace('-', '_');
    String whole =
        String.join(
            "/",
            project,
            settings.name(),
            requireNonNull(database.driverSettings().get("PGDBNAME")));
    name =
        "%s_%08x"
            .formatted(
                readable.substring(0, Math.min(readable.length(), READABLE_NAME_CHARS)),
                whole.hashCode());
    version = (int) session.count("SHOW server_version_num");
    publications = new Publications(session, settings.name(), name, version);
    slot = new Slot(session, name);
    survey = new Survey(session, version);
  }

  /** A policy that hides rows must fail a snapshot, and no limit meant for applications may. */
  static Session connect(Database database) {
    Session session = database.connect();
    session.execute(
        TextConnector.PRINTING
            + "; SET row_security = off; SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET synchronous_commit = local");
    return session;
  }

  @Override
  public List<SourceTable> tables() {
    List<Relation> found = Relation.of(session, settings);
    Prerequisites.check(session, settings.name(), version, found);
    relations.clear();
    found.forEach(relation -> relations.put(relation.schema() + "." + relation.name(), relation));
    return survey.describe(found, publications.members());
  }

  @Override
  public List<Discovery.Field> fields(SourceTable table) {
    return survey.fields(relation(table));
  }

  @Override
  public void capture() {
    Map<Relation, Boolean> identified = new LinkedHashMap<>();
    tables().forEach(table -> identified.put(relation(table), !table.identity().isEmpty()));
    if (!publications.existing().equals(publications.names())) {
      slot.drop(); // A slot cannot be read with a publication that is younger than its log.
    }
    publications.publish(identified);
  }

  @Override
  public boolean resumeAt(long position) {
    return slot.advance(position);
  }

  @Override
  public Snapshot startOver() {
    slot.drop();
    return new ExportedSnapshot(database, name, this::relation);
  }

  @Override
  public Snapshot snapshot() {
    return new ExportedSnapshot(database, name + "_copy TEMPORARY", this::relation);
  }

  @Override
  public Engine follow() {
    return new Engine(name, TextConnector.settings(database, name, publications.names()));
  }

  @Override
  public long position(Change.Commit commit) {
    return (Long)
        requireNonNull(
            commit.event().record().sourceOffset().get(PostgresOffsetContext.LAST_COMMIT_LSN_KEY));
  }

  @Override
  public long mark() {
    return session.count("SELECT pg_logical_emit_message(true, '" + name + "', '') - '0/0'");
  }

  @Override
  public long retainedBytes() {
    return slot.retainedBytes();
  }

  @Override
  public List<String> disconnect() {
    List<String> removed = new ArrayList<>();
    if (slot.drop()) {
      removed.add("the replication slot " + name);
    }
    publications.drop().forEach(publication -> removed.add("the publication " + publication));
    return removed;
  }

  @Override
  public void close() {
    session.close();
  }

  private Relation relation(SourceTable table) {
    return requireNonNull(relations.get(table.origin()));
  }
}
