package dev.sluice.ingest.format;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.row.CellKind;
import dev.sluice.schemas.row.Kinds;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowReader;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a file that has both {@code 12,5} and {@code 20.000}, unless its decimal sign is named.
 * Each has a plain meaning by itself, but beside a decimal comma a point may group thousands.
 */
public final class DecimalSigns {
  /** A file with decimal commas shows one early, so other files pay for no more rows than these. */
  private static final int SAMPLE_ROWS = 10_000;

  private static final int MAX_NUMBER_BYTES = 64;
  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("[^,]*\\d,(\\d\\d?|\\d{4,})\\D*|(\\D*0|[^,]*\\d[^,]?\\d{3}),\\d{3}\\D*");
  private static final Pattern MAYBE_GROUPED =
      Pattern.compile("[^\\d.,]*[1-9]\\d{0,2}\\.\\d{3}\\D*");

  private record Sighting(String text, long line) {}

  private final String file;
  private final int[] cells;
  private long rows;
  private @Nullable Sighting comma;
  private @Nullable Sighting point;

  public DecimalSigns(String file, Layout layout, Dataset dataset, ReadSettings read) {
    this.file = file;
    cells =
        IntStream.range(0, dataset.columns().size())
            .filter(i -> read.decimal().isEmpty() && keepsItsSigns(dataset.columns().get(i)))
            .map(layout.columnCells()::get)
            .filter(cell -> cell != Layout.LACKING)
            .toArray();
  }

  /** Takes the file's next rows. */
  public void check(byte[] chunk) {
    for (RawRowReader row = new RawRowReader(chunk); isWatching() && row.next(); rows++) {
      for (int cell : cells) {
        if (cell < row.cells()
            && row.kind(cell) == CellKind.TEXT
            && row.to(cell) - row.from(cell) <= MAX_NUMBER_BYTES) {
          see(row.text(cell), row.line());
        }
      }
    }
  }

  private boolean isWatching() {
    return cells.length > 0 && (rows < SAMPLE_ROWS || comma != null);
  }

  private void see(String text, long line) {
    if (comma == null && text.contains(",") && DECIMAL_COMMA.matcher(text).matches()) {
      comma = new Sighting(text, line);
    }
    if (point == null && text.contains(".") && MAYBE_GROUPED.matcher(text).matches()) {
      point = new Sighting(text, line);
    }
    if (comma != null && point != null) {
      throw Messages.refusal(
          file,
          point.line,
          ("the point in %s may group thousands, since %s on line %d has a decimal comma; set"
                  + " read.decimal to \",\" or \".\"")
              .formatted(Messages.quote(point.text), Messages.quote(comma.text), comma.line));
    }
  }

  /** A rewrite of points or commas says what they mean. */
  private static boolean keepsItsSigns(Column column) {
    return Kinds.isNumber(column.type().kind())
        && column.cleaning().rewrite().keySet().stream()
            .noneMatch(regex -> regex.matches("\\\\\\.|,|\\[[.,]]"));
  }
}
