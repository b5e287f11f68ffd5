package dev.sluice.ingest.singer.target;

import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Pause;
import dev.sluice.ingest.publish.SpanLostException;
import dev.sluice.ingest.singer.load.Load;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.error.UnreachableException;
import java.io.InputStream;
import java.time.ZoneOffset;
import java.util.function.Consumer;

/** Loads a tap's output into one schema. */
public final class PostgresTarget {
  /** The source of the target's datasets. */
  public static final String SOURCE = "target-postgres";

  private final TargetSettings settings;
  private final Session session;
  private final Consumer<String> notes;

  public PostgresTarget(TargetSettings settings, Session session, Consumer<String> notes) {
    this.settings = settings;
    this.session = session;
    this.notes = notes;
  }

  /** Waits until no other target writes to the schema, and keeps it so while the session lasts. */
  public void awaitTurn() {
    for (int tries = 0; !Locks.tryTake(session, Locks.Purpose.FEED, SOURCE); tries++) {
      if (tries == 0) {
        notes.accept(
            "Waiting for another target-postgres that writes to the schema " + settings.schema());
      }
      Pause.millis(200);
    }
  }

  /** Returns once Postgres holds all of the input. */
  public void load(
      Courier courier, Declarer declarer, String inputName, InputStream in, Consumer<String> echo) {
    settings.sqlBefore().forEach(session::execute);
    try (Load load =
        new Load(
            courier,
            declarer,
            SOURCE,
            ZoneOffset.UTC,
            settings.rules(),
            settings.echoesState() ? echo : state -> {},
            notes)) {
      try {
        load.read(inputName, in, () -> {});
      } catch (RefusedException | ConfigurationException e) {
        report(load.salvage());
        throw e;
      }
      report(load.finish(false));
    } catch (SpanLostException e) {
      throw new UnreachableException(
          "Cannot load the rest, since "
              + e.getMessage()
              + ". Run the tap again from the last state printed",
          e);
    }
    grant();
    settings.sqlAfter().forEach(session::execute);
  }

  private void grant() {
    for (String reader : settings.readers()) {
      session.execute(
          "GRANT USAGE ON SCHEMA %1$s TO %2$s; GRANT SELECT ON ALL TABLES IN SCHEMA %1$s TO %2$s"
              .formatted(Names.quote(settings.schema()), Names.quote(reader)));
    }
  }

  private void report(Counts counts) {
    notes.accept(
        "%s: %,d rows read, %,d inserted, %,d updated, %,d deleted, %,d unchanged, %,d rejected"
            .formatted(
                settings.schema(),
                counts.read(),
                counts.inserted(),
                counts.updated(),
                counts.deleted(),
                counts.unchanged(),
                counts.rejected()));
    if (counts.rejected() > 0) {
      notes.accept(
          "The rejected rows are in "
              + session.names().metaSchema()
              + ".rejects, each with its reason");
    }
  }
}
