package dev.sluice.ingest.singer.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.row.type.Excerpt;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The records in the files that a BATCH message lists. */
final class BatchFiles implements AutoCloseable {
  private final String stream;
  private final Iterator<JsonNode> manifest;
  private final boolean gzip;
  private final Function<String, RefusedException> refusal;
  private @Nullable JsonLines file;

  BatchFiles(
      String stream,
      JsonNode encoding,
      JsonNode manifest,
      Function<String, RefusedException> refusal) {
    String format = encoding.path("format").asText();
    String compression = encoding.path("compression").asText("none");
    if (!format.equals("jsonl") || !List.of("gzip", "none", "").contains(compression)) {
      throw refusal.apply(
          "a BATCH is encoded as "
              + Excerpt.of(encoding.toString())
              + "; set the tap's batch_config to the format jsonl, with gzip or no compression");
    }
    if (!manifest.isArray()) {
      throw refusal.apply("the message lacks a 'manifest'");
    }
    this.stream = stream;
    this.manifest = manifest.iterator();
    this.gzip = compression.equals("gzip");
    this.refusal = refusal;
  }

  String stream() {
    return stream;
  }

  /** Reads the next record, if there is one. */
  boolean next(Members record) {
    while (file == null || !file.advance()) {
      close();
      if (!manifest.hasNext()) {
        return false;
      }
      file = open(manifest.next().asText());
    }
    return file.read(
        (parser, source, start) -> {
          record.read(parser, source, start);
          return true;
        });
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  private JsonLines open(String url) {
    String location = url.replaceFirst("^file://", "");
    if (location.contains("://")) {
      throw refusal.apply(
          "a BATCH lists a file under "
              + location.replaceFirst("(?s)://.*", "://")
              + "; set the tap's batch_config.storage.root to a file:// URL");
    }
    // Some taps escape the path as a URL demands, and some do not.
    Path path = Path.of(location);
    try {
      InputStream in =
          Files.newInputStream(
              Files.exists(path)
                  ? path
                  : Path.of(URLDecoder.decode(location.replace("+", "%2B"), UTF_8)));
      return new JsonLines(location, gzip ? new GZIPInputStream(in, 1 << 16) : in);
    } catch (IOException | IllegalArgumentException e) {
      throw refusal.apply("the BATCH file " + location + " cannot be read: " + e);
    }
  }
}
