package dev.sluice.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Rejects;
import dev.sluice.web.page.Text;
import dev.sluice.web.table.Grid;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** A dataset's rejected rows, by cause. */
public final class RejectPages {
  private static final int RAW_CHARS = 2000;

  private RejectPages() {}

  /** The rows that were rejected with one code for one column. */
  public record Cause(String code, String column, long rows, String example) {}

  public record Line(long deliveryId, String delivery, long line, String message, String raw) {}

  /** The causes, and a page of the chosen one's rows with the first of the next. */
  public record Found(List<Cause> causes, Optional<Cause> chosen, List<Line> lines) {}

  public record Listing(DatasetHead dataset, Optional<Found> found) {}

  static void list(Scene scene) {
    DatasetHead dataset = scene.dataset();
    scene
        .visit()
        .show(
            "rejects",
            new Listing(
                dataset,
                scene.patience().read(() -> find(scene.session(), dataset.name(), scene.visit()))));
  }

  static void download(Scene scene) {
    String dataset = scene.dataset().name();
    scene
        .visit()
        .request()
        .contentType("text/csv; charset=utf-8")
        .header("Content-Disposition", "attachment; filename=\"" + dataset + "-rejects.csv\"");
    try (CsvWriter csv =
        CsvWriter.builder()
            .build(new OutputStreamWriter(scene.visit().request().outputStream(), UTF_8))) {
      csv.writeRecord(Rejects.Entry.HEADER);
      new Rejects(scene.session())
          .forEach(
              dataset,
              entry -> csv.writeRecord(entry.cells().stream().map(RejectPages::inert).toList()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A spreadsheet runs what looks like a formula, and may split a line at ; as well. */
  private static String inert(String cell) {
    return cell.replaceAll("(^|[;\\t\\r\\n])(?=[ \"]*+[=+\\-@])", "$1'");
  }

  private static Found find(Session session, String dataset, Visit visit) {
    String rejects = session.names().meta("rejects");
    List<Cause> causes =
        session.query(
            "SELECT code, coalesce(column_name, ''), count(*), min(message COLLATE \"C\") FROM "
                + rejects
                + " WHERE dataset = ? GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2",
            row -> new Cause(row.getString(1), row.getString(2), row.getLong(3), row.getString(4)),
            dataset);
    Optional<Cause> chosen =
        causes.stream()
            .filter(
                cause ->
                    visit.parameter("code").orElse("").equals(cause.code)
                        && visit.parameter("column").orElse("").equals(cause.column))
            .findFirst()
            .or(() -> causes.stream().findFirst());
    return new Found(
        causes,
        chosen,
        chosen
            .map(
                cause ->
                    session.query(
                        "SELECT delivery_id, delivery, line, message, left(raw, ?) FROM "
                            + rejects
                            + " WHERE dataset = ? AND code = ? AND coalesce(column_name, '') = ? ORDER BY delivery_id DESC, line LIMIT ? OFFSET ?",
                        row ->
                            new Line(
                                row.getLong(1),
                                row.getString(2),
                                row.getLong(3),
                                row.getString(4),
                                Text.cut(row.getString(5), RAW_CHARS)),
                        RAW_CHARS + 1,
                        dataset,
                        cause.code,
                        cause.column,
                        Grid.PAGE_ROWS + 1,
                        (long) visit.page() * Grid.PAGE_ROWS))
            .orElse(List.of()));
  }
}
