package dev.sluice.schemas.batch;

import java.util.List;

/**
 * What is known of a batch only once it has been read to its end.
 *
 * @param digest the SHA-256 of a delivery's uncompressed content, in hex
 * @param notes sentences for the summary
 */
public record Trailer(String digest, List<String> notes) {
  public static final Trailer NONE = new Trailer("", List.of());
}
