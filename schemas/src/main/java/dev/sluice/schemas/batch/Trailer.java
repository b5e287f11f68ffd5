package dev.sluice.schemas.batch;

import java.util.List;

/**
 * What is known of a batch only once it has been read to its end.
 *
 * @param digest the SHA-256 of a delivery's uncompressed content, in hex
 * @param notes sentences for the summary
 * @param filtered the rows that were read and, by {@code select}, not sent
 * @param partial whether {@code max_rows} left rows unread
 */
public record Trailer(String digest, List<String> notes, long filtered, boolean partial) {
  public static final Trailer NONE = new Trailer("", List.of(), 0, false);
}
