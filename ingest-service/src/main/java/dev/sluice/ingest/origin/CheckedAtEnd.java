package dev.sluice.ingest.origin;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** A stream that ends only if what it gave passes a check. */
final class CheckedAtEnd extends ProxyInputStream {
  /** Throws unless so many bytes are the whole. */
  interface Check {
    void run(long bytes) throws IOException;
  }

  private final Check check;
  private final Closeable source;
  private long bytes;

  /** Takes what to close in the end, so that a download need not be read through for that. */
  CheckedAtEnd(InputStream content, Check check, Closeable source) {
    super(content);
    this.check = check;
    this.source = source;
  }

  static Check length(long expected) {
    return bytes -> {
      if (bytes != expected) {
        throw new IOException("the download ends after %d of %d bytes".formatted(bytes, expected));
      }
    };
  }

  @Override
  protected void afterRead(int count) throws IOException {
    if (count < 0) {
      check.run(bytes);
    } else {
      bytes += count;
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
