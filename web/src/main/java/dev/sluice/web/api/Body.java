package dev.sluice.web.api;

import dev.sluice.ingest.format.TooLargeException;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.UnsupportedMediaTypeResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** A request's body, unpacked. Reading fails with the answer that the sender is owed. */
public final class Body extends InputStream {
  private final InputStream plain;
  private final long limitBytes;
  private long readBytes;

  public Body(Context request, long limitBytes) {
    this.limitBytes = limitBytes;
    check(request.req().getContentLengthLong());
    if (request.isMultipart()) {
      throw new UnsupportedMediaTypeResponse(
          "Cannot read a form: send the content itself, as `curl --data-binary @FILE` does");
    }
    String encoding = Objects.requireNonNullElse(request.header("Content-Encoding"), "identity");
    try {
      plain =
          switch (encoding.toLowerCase(Locale.ROOT)) {
            case "identity" -> request.bodyInputStream();
            case "gzip", "x-gzip" ->
                GzipCompressorInputStream.builder()
                    .setInputStream(request.bodyInputStream())
                    .setDecompressConcatenated(true)
                    .get();
            default ->
                throw new UnsupportedMediaTypeResponse(
                    "Cannot read that Content-Encoding: use gzip, or none");
          };
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    try {
      int count = plain.read(target, offset, length);
      readBytes += Math.max(0, count);
      check(readBytes);
      return count;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private void check(long sizeBytes) {
    if (sizeBytes > limitBytes) {
      throw new TooLargeException(
          String.format(
              Locale.ROOT, "Cannot take more than %,d MiB in one request", limitBytes >> 20));
    }
  }

  private static BadRequestResponse unreadable(IOException cause) {
    return new BadRequestResponse(
        "Cannot read the body: " + Objects.requireNonNullElse(cause.getMessage(), "it is cut off"));
  }
}
