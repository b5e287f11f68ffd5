package dev.sluice.ingest.format;

/** A record is JSON, but cannot be a row. */
final class BadRecord extends Exception {
  BadRecord(String message) {
    super(message, null, false, false);
  }
}
