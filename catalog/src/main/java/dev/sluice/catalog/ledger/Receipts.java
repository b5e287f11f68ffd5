package dev.sluice.catalog.ledger;

import dev.sluice.schemas.codec.Json;
import java.util.Optional;
import dev.sluice.schemas.batch.Receipt;
import dev.sluice.catalog.Session;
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
    return session.first("SELECT receipt FROM " + table + " WHERE batch = ?", row -> Json.read(row.getString(1), Receipt.class), batch);
  }

  public void issue(UUID batch, Receipt receipt) {
    session.update("INSERT INTO " + table + " (batch, receipt) VALUES (?, ?::jsonb)", batch, Json.write(receipt));
  }

  public void prune() {
    session.update("DELETE FROM " + table + " WHERE issued_at < now() - interval '7 days'");
  }
}
