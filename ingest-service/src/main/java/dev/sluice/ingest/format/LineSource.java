package dev.sluice.ingest.format;

import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.util.List;

/** A file with one record on each line: JSON Lines or a log. */
final class LineSource implements RowSource {
  private final Lines lines;
  private final RecordSplitter splitter;

  LineSource(Lines lines, RecordSplitter splitter) {
    this.lines = lines;
    this.splitter = splitter;
  }

  @Override
  public Layout layout() {
    return splitter.layout();
  }

  @Override
  public boolean next(RawRowWriter out) throws IOException {
    for (lines.mark(); lines.skipLine(); lines.mark()) {
      String record = lines.text();
      if (!record.isBlank()) {
        splitter.write(lines.firstLine(), record, out);
        return true;
      }
    }
    splitter.finish();
    return false;
  }

  @Override
  public List<String> notes() {
    return splitter.notes();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
