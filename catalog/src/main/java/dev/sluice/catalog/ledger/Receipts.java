package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.schemas.codec.Json;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** The ledger's receipts: the writer's answer to each batch, committed with its rows. */
public final class Receipts {
  private final Session session;
  private final String table;

  public Receipts(Session session) {
    this.session = session;
    this.table = session.names().meta("receipts");
  }

  public Optional<Receipt> find(UUID batch) {
    return session.first(
        "SELECT receipt FROM " + table + " WHERE batch = ?",
        row -> Json.read(row.getString(1), Receipt.class),
        batch);
  }

  public void issue(UUID batch, Receipt receipt, Duration keep) {
    session.update(
        "INSERT INTO "
            + table
            + " VALUES (?, ?::jsonb, clock_timestamp() + ? * interval '1 second')",
        batch,
        Json.write(receipt),
        keep.toSeconds());
  }

  /** Behind a parked batch, the writer needs the receipts to know what it has committed. */
  public void prune() {
    session.update(
        "DELETE FROM "
            + table
            + " WHERE expires_at < now() AND NOT EXISTS (SELECT FROM "
            + session.names().meta("datasets")
            + " WHERE parked IS NOT NULL)");
  }
}
