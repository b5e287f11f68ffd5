package dev.sluice.ingest.format;

import static java.util.stream.Collectors.joining;

import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.row.RawRowWriter;
import java.util.Collection;
import java.util.List;

/** The wording that all formats share. */
final class Messages {
  static final String ROW_LIMIT = "the limit of " + (RawRowWriter.MAX_ROW_BYTES >> 20) + " MiB";

  private static final int MAX_SHOWN_CHARS = 80;
  private static final int MAX_SHOWN_NAMES = 50;

  private Messages() {}

  static RefusedException refusal(String file, long line, String cause) {
    return new RefusedException("Cannot read " + file + ", line " + line + ": " + cause);
  }

  static RefusedException refusal(String file, String cause) {
    return new RefusedException("Cannot read " + file + ": " + cause);
  }

  /** Returns a file's text in quotes, cut short and safe to print. */
  static String quote(String text) {
    String shown =
        text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
    return "'" + shown.replace("\t", "\\t").replaceAll("\\p{Cc}", "?") + "'";
  }

  static String list(Collection<String> names) {
    return names.stream().limit(MAX_SHOWN_NAMES).map(Messages::quote).collect(joining(", "))
        + (names.size() > MAX_SHOWN_NAMES ? " and more" : "");
  }

  static List<String> notLoaded(Collection<String> fields) {
    return fields.isEmpty()
        ? List.of()
        : List.of("Fields that are not loaded: " + list(fields) + ".");
  }

  static List<String> skippedAbove(long headerLine, List<String> titles) {
    return titles.isEmpty()
        ? List.of()
        : List.of("Skipped above the header on line " + headerLine + ": " + list(titles) + ".");
  }
}
