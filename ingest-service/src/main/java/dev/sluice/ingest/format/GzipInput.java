package dev.sluice.ingest.format;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks gzip. The JDK's stream would take a cut in a later member's header for the end. */
final class GzipInput extends InputStream {
  private final BufferedInputStream packed;
  private final Expansion limit;
  private @Nullable GzipCompressorInputStream plain;
  private long plainBytes;

  GzipInput(BufferedInputStream packed, Expansion limit) {
    this.limit = limit;
    this.packed = packed;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    try {
      if (plain == null) {
        plain =
            GzipCompressorInputStream.builder()
                .setInputStream(packed)
                .setDecompressConcatenated(true)
                .get();
      }
      int count = plain.read(target, offset, length);
      plainBytes += Math.max(count, 0);
      limit.check(plainBytes, plain.getCompressedCount());
      return count;
    } catch (DamagedInputException e) {
      throw e;
    } catch (IOException e) {
      String detail = e.getMessage() == null ? "" : " (" + e.getMessage() + ")";
      throw new DamagedInputException(
          "the gzip data is cut off or damaged" + detail + "; fetch the file again", e);
    }
  }

  @Override
  public void close() throws IOException {
    (plain == null ? packed : plain).close();
  }
}
