package dev.sluice.ingest.format;

import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Stops after {@code read.max_rows}. */
final class RowLimit implements RowSource {
  private final RowSource rows;
  private final long maxRows;
  private final List<String> notes;
  private long count;
  private boolean partial;

  /** Takes notes that go before those of the rows. */
  RowLimit(RowSource rows, long maxRows, List<String> notes) {
    this.rows = rows;
    this.maxRows = maxRows;
    this.notes = notes;
  }

  @Override
  public Layout layout() {
    return rows.layout();
  }

  @Override
  public boolean next(RawRowWriter out) throws IOException {
    if (count++ < maxRows) {
      return rows.next(out);
    }
    partial = partial || rows.next(new RawRowWriter());
    return false;
  }

  @Override
  public long filtered() {
    return rows.filtered();
  }

  @Override
  public boolean partial() {
    return partial;
  }

  @Override
  public List<String> notes() {
    List<String> all = new ArrayList<>(notes);
    all.addAll(rows.notes());
    if (partial) {
      all.add(
          "The delivery is partial, and no key counts as missing: read.max_rows is "
              + maxRows
              + ".");
    }
    return all;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
