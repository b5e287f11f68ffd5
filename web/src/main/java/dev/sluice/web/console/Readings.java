package dev.sluice.web.console;

import dev.sluice.ingest.delivery.ReadingProgress;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The project's files that this process is reading, for the console to show. */
public final class Readings {
  private final Set<Tracked> open = ConcurrentHashMap.newKeySet();

  /** Returns what reports to these as well as to another display. */
  public ReadingProgress beside(ReadingProgress other) {
    return (label, sizeBytes, stored) -> {
      Tracked tracked =
          new Tracked(label, sizeBytes.orElse(0), other.track(label, sizeBytes, stored));
      open.add(tracked);
      return tracked;
    };
  }

  /** A label is the dataset's name and the delivery's. */
  Stream<DeliveryPages.Loading> of(String dataset) {
    return open.stream()
        .filter(file -> file.label.startsWith(dataset + " "))
        .map(
            file ->
                new DeliveryPages.Loading(
                    file.label.substring(dataset.length() + 1),
                    "loading",
                    file.readBytes.get(),
                    file.sizeBytes));
  }

  private final class Tracked extends FilterInputStream {
    private final String label;
    private final long sizeBytes;
    private final AtomicLong readBytes = new AtomicLong();

    Tracked(String label, long sizeBytes, InputStream stored) {
      super(stored);
      this.label = label;
      this.sizeBytes = sizeBytes;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      readBytes.addAndGet(Math.max(0, count));
      return count;
    }

    @Override
    public void close() throws IOException {
      open.remove(this);
      super.close();
    }
  }
}
