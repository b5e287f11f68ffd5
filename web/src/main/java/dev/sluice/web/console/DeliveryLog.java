package dev.sluice.web.console;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.web.table.Grid;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A dataset's deliveries with their times, the latest first. */
public record DeliveryLog(Session session, String dataset) {
  /** One delivery, or the dataset's stream. */
  public record Line(
      Deliveries.Entry entry,
      String origin,
      String validFrom,
      String committed,
      Instant committedAt) {
    public Delivery delivery() {
      return entry.delivery();
    }

    public Counts counts() {
      return entry.counts();
    }

    public boolean isStream() {
      return delivery().id() == Delivery.STREAM;
    }

    public boolean isRefused() {
      return delivery().status() == Delivery.Status.REFUSED;
    }

    /** Returns what names it among its namesakes. */
    String reference() {
      return delivery().name() + "#" + delivery().id();
    }
  }

  /** Returns a page, and the first line of the next. The stream comes first. */
  List<Line> page(int page) {
    return where(
        "ORDER BY id = 0 DESC, id DESC LIMIT ? OFFSET ?",
        Grid.PAGE_ROWS + 1,
        (long) page * Grid.PAGE_ROWS);
  }

  Optional<Line> latest() {
    return where("AND id > 0 ORDER BY id DESC LIMIT 1").stream().findFirst();
  }

  Optional<Line> find(long id) {
    return where("AND id = ?", id).stream().findFirst();
  }

  /** Returns the delivery that opened a version, given that version's name for it and its time. */
  Optional<Line> behind(String name, String validFrom) {
    return where(
            "AND delivery = ? ORDER BY status = 'loaded' DESC, valid_from::text = ? DESC, id DESC LIMIT 1",
            name,
            validFrom)
        .stream()
        .findFirst();
  }

  /** Counts the loaded deliveries, and the stream, that may have built on one. */
  long after(Line line) {
    return session
        .first(
            "SELECT count(*) FROM "
                + session.names().meta("deliveries")
                + " WHERE dataset = ? AND id <> ? AND (id = 0 OR status = 'loaded' AND (id > ? OR valid_from > ?::timestamptz))",
            row -> row.getLong(1),
            dataset,
            line.delivery().id(),
            line.delivery().id(),
            line.validFrom)
        .orElseThrow();
  }

  private List<Line> where(String rest, Object... parameters) {
    return session.query(
        "SELECT *, valid_from::text AS since, committed_at::text AS committed FROM "
            + session.names().meta("deliveries")
            + " WHERE dataset = ? "
            + rest,
        DeliveryLog::line,
        Stream.concat(Stream.of(dataset), Stream.of(parameters)).toArray());
  }

  private static Line line(ResultSet row) throws SQLException {
    return new Line(
        Deliveries.entry(row),
        row.getString("origin"),
        row.getString("since"),
        row.getString("committed"),
        row.getObject("committed_at", OffsetDateTime.class).toInstant());
  }
}
