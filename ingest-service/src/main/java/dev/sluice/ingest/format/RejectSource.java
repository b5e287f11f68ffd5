package dev.sluice.ingest.format;

import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.Reject;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** Rejected rows, read again from their kept text. */
final class RejectSource implements RowSource {
  private final Iterator<Reject> rejects;
  private final RecordSplitter splitter;

  RejectSource(List<Reject> rejects, RecordSplitter splitter) {
    this.rejects = rejects.iterator();
    this.splitter = splitter;
  }

  /** Returns a splitter for CSV records that stand alone. */
  static RecordSplitter csv(String file, Layout layout) {
    return new RecordSplitter() {
      @Override
      public Layout layout() {
        return layout;
      }

      @Override
      public void write(long line, String record, RawRowWriter out) throws IOException {
        try (RowSource source = new CsvRows(new Lines(file, record, line), layout, List.of())) {
          if (!source.next(out)) {
            // Only a lone "" is a row with no text.
            out.begin(line);
            layout.fields().forEach(unused -> out.text(""));
            out.end();
          }
        }
      }

      @Override
      public List<String> notes() {
        return Layouts.notes(layout);
      }
    };
  }

  @Override
  public Layout layout() {
    return splitter.layout();
  }

  @Override
  public boolean next(RawRowWriter out) throws IOException {
    if (!rejects.hasNext()) {
      return false;
    }
    Reject reject = rejects.next();
    if (reject.code() == RejectCode.TOO_LARGE || reject.raw().equals(Exclusion.WITHHELD)) {
      // Such a row was kept in part at most, and that must not load as if it were all.
      out.begin(reject.line());
      out.endUnreadable(reject.code(), reject.message(), reject.raw());
    } else {
      splitter.write(reject.line(), reject.raw(), out);
    }
    return true;
  }

  @Override
  public List<String> notes() {
    return splitter.notes();
  }

  @Override
  public void close() {}
}
