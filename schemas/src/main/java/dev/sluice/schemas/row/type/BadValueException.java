package dev.sluice.schemas.row.type;

/** A cell is no value of its type. The message is the reason, as a clause about "it". */
public final class BadValueException extends RuntimeException {
  public BadValueException(String reason) {
    // A file can hold millions of bad cells, and nobody reads these stack traces.
    super(reason, null, false, false);
  }
}
