package dev.sluice.catalog.ledger;

import java.util.function.Consumer;
import dev.sluice.catalog.CopyText;
import dev.sluice.schemas.batch.Delivery;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.error.RejectCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import dev.sluice.catalog.Session;
import static java.nio.charset.StandardCharsets.UTF_8;

/** The ledger's rejected rows. */
public final class Rejects {
  /** No setting mends a repeated key, and a row with a warning is loaded already. */
  private static final String REPLAYABLE = " AND code NOT IN ('duplicate_key', 'warning')";

  private static final String OF_DELIVERY = " WHERE dataset = ? AND delivery_id = ?";

  private final Session session;
  private final String table;

  /** One row of the table. */
  public record Entry(String delivery, Reject reject) {}

  public Rejects(Session session) {
    this.session = session;
    this.table = session.names().meta("rejects");
  }

  /** Returns the statement that takes the lines of {@link #line}. */
  public String copyStatement() {
    return "COPY " + table + " (dataset, delivery, delivery_id, line, column_name, code, message, raw, raw_bytes) FROM STDIN";
  }

  public static String line(String dataset, Delivery delivery, Reject reject) {
    String raw = reject.raw();
    return String.join("\t",
            dataset, CopyText.cell(delivery.name()), Long.toString(delivery.id()), Long.toString(reject.line()),
            reject.column().map(CopyText::cell).orElse(CopyText.NULL), reject.code().label(), CopyText.cell(reject.message()), CopyText.cell(raw),
            raw.indexOf('\0') < 0 ? CopyText.NULL : "\\\\x" + HexFormat.of().formatHex(raw.getBytes(UTF_8)))
        + "\n";
  }

  /** Hands over a dataset's rejected rows and warnings, by delivery and line. */
  public void forEach(String dataset, Consumer<Entry> action) {
    session.stream("SELECT * FROM " + table + " WHERE dataset = ? ORDER BY delivery_id, line",
        row -> new Entry(row.getString("delivery"), reject(row)), action, dataset);
  }

  /** Returns a delivery's first bad rows. */
  public List<Reject> first(String dataset, long delivery, int limit) {
    return session.query("SELECT * FROM " + table + OF_DELIVERY + " AND code <> 'warning' ORDER BY line LIMIT ?", Rejects::reject, dataset, delivery, limit);
  }

  public List<Reject> replayable(String dataset, long delivery) {
    return session.query("SELECT * FROM " + table + OF_DELIVERY + REPLAYABLE + " ORDER BY line", Rejects::reject, dataset, delivery);
  }

  public void forgetReplayable(String dataset, long delivery) {
    session.update("DELETE FROM " + table + OF_DELIVERY + REPLAYABLE, dataset, delivery);
  }

  void forget(String dataset, long delivery) {
    session.update("DELETE FROM " + table + OF_DELIVERY, dataset, delivery);
  }

  private static Reject reject(ResultSet row) throws SQLException {
    byte[] exact = row.getBytes("raw_bytes");
    return new Reject(
        row.getLong("line"), Optional.ofNullable(row.getString("column_name")),
        RejectCode.valueOf(row.getString("code").toUpperCase(Locale.ROOT)), row.getString("message"),
        exact == null ? row.getString("raw") : new String(exact, UTF_8));
  }
}
