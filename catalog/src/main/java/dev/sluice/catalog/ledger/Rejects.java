package dev.sluice.catalog.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.row.Reject;
import dev.sluice.schemas.row.type.CopyText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** The ledger's rejected rows. */
public final class Rejects {
  /** No setting mends a repeated key, and a row with a warning is loaded already. */
  private static final String REPLAYABLE = " AND code NOT IN ('duplicate_key', 'warning')";

  private static final String OF_DELIVERY = " WHERE dataset = ? AND delivery_id = ?";

  private final Session session;
  private final String table;

  /** One row of the table. */
  public record Entry(String delivery, Reject reject) {
    public static final List<String> HEADER =
        List.of("delivery", "line", "column_name", "code", "message", "raw");

    /** Returns what a listing shows under {@link #HEADER}. */
    public List<String> cells() {
      return List.of(
          delivery,
          Long.toString(reject.line()),
          reject.column().orElse(""),
          reject.code().label(),
          reject.message(),
          reject.raw());
    }
  }

  public Rejects(Session session) {
    this.session = session;
    this.table = session.names().meta("rejects");
  }

  /** Returns the statement that takes the lines of {@link #line}. */
  public String copyStatement() {
    return "COPY "
        + table
        + " (dataset, delivery, delivery_id, line, column_name, code, message, raw, raw_bytes, origin, received_micros) FROM STDIN";
  }

  public static String line(String dataset, Delivery delivery, Reject reject) {
    String raw = reject.raw();
    return String.join(
            "\t",
            dataset,
            CopyText.cell(delivery.name()),
            Long.toString(delivery.id()),
            Long.toString(reject.line()),
            reject.column().map(CopyText::cell).orElse(CopyText.NULL),
            reject.code().label(),
            CopyText.cell(reject.message()),
            CopyText.cell(raw),
            raw.indexOf('\0') < 0
                ? CopyText.NULL
                : "\\\\x" + HexFormat.of().formatHex(raw.getBytes(UTF_8)),
            reject
                .received()
                .map(received -> CopyText.cell(received.origin()))
                .orElse(CopyText.NULL),
            reject.received().map(received -> Long.toString(received.time())).orElse(CopyText.NULL))
        + "\n";
  }

  /** Hands over a dataset's rejected rows and warnings, by delivery and line. */
  public void forEach(String dataset, Consumer<Entry> action) {
    session.stream(
        "SELECT * FROM " + table + " WHERE dataset = ? ORDER BY delivery_id, origin, line",
        row -> new Entry(row.getString("delivery"), reject(row)),
        action,
        dataset);
  }

  /** Returns a delivery's first bad rows. */
  public List<Reject> first(String dataset, long delivery, int limit) {
    return session.query(
        "SELECT * FROM " + table + OF_DELIVERY + " AND code <> 'warning' ORDER BY line LIMIT ?",
        Rejects::reject,
        dataset,
        delivery,
        limit);
  }

  public List<Reject> replayable(String dataset, long delivery) {
    return session.query(
        "SELECT * FROM " + table + OF_DELIVERY + REPLAYABLE + " ORDER BY line",
        Rejects::reject,
        dataset,
        delivery);
  }

  public void forgetReplayable(String dataset, long delivery) {
    session.update("DELETE FROM " + table + OF_DELIVERY + REPLAYABLE, dataset, delivery);
  }

  /** Returns the serial number of a dataset's last rejected event that can be replayed. */
  public Optional<Long> lastReplayableEvent(String dataset) {
    return session.first(
        "SELECT serial FROM " + table + OF_DELIVERY + REPLAYABLE + " ORDER BY serial DESC LIMIT 1",
        row -> row.getLong(1),
        dataset,
        Delivery.STREAM);
  }

  /** Hands over the rejected events that can be replayed, in the order of their arrival. */
  public void forEachReplayableEvent(String dataset, long upTo, Consumer<Reject> action) {
    session.stream(
        "SELECT * FROM "
            + table
            + OF_DELIVERY
            + REPLAYABLE
            + " AND serial <= ? ORDER BY received_micros, origin, line, serial",
        Rejects::reject,
        action,
        dataset,
        Delivery.STREAM,
        upTo);
  }

  /** Removes the events that have been replayed, and returns their number. */
  public long forgetReplayedEvents(String dataset, long upTo) {
    return session.update(
        "DELETE FROM " + table + OF_DELIVERY + REPLAYABLE + " AND serial <= ?",
        dataset,
        Delivery.STREAM,
        upTo);
  }

  /** Returns the rejected events of one origin, such as a request. */
  public List<Reject> from(String dataset, String origin) {
    return session.query(
        "SELECT * FROM "
            + table
            + OF_DELIVERY
            + " AND origin = ? AND code <> 'warning' ORDER BY line",
        Rejects::reject,
        dataset,
        Delivery.STREAM,
        origin);
  }

  void forget(String dataset, long delivery) {
    session.update("DELETE FROM " + table + OF_DELIVERY, dataset, delivery);
  }

  private static Reject reject(ResultSet row) throws SQLException {
    byte[] exact = row.getBytes("raw_bytes");
    String origin = row.getString("origin");
    return new Reject(
        row.getLong("line"),
        Optional.ofNullable(row.getString("column_name")),
        RejectCode.valueOf(row.getString("code").toUpperCase(Locale.ROOT)),
        row.getString("message"),
        exact == null ? row.getString("raw") : new String(exact, UTF_8),
        origin == null
            ? Optional.empty()
            : Optional.of(new Reject.Received(origin, row.getLong("received_micros"))));
  }
}
