package dev.sluice.schemas.error;

import java.util.Locale;

/** Why a row is bad. The codes are stored in the ledger and label metrics, so they never change. */
public enum RejectCode {
  /** The record cannot be split into the expected fields. */
  MALFORMED,
  /** A value is not of its column's type, or does not fit it. */
  TYPE,
  /** A key or a required column has no value. */
  REQUIRED,
  /** A value breaks {@code min}, {@code max}, {@code values} or {@code pattern}. */
  RULE,
  /** As {@link #RULE}, on a column with {@code warn: true}: the row loads all the same. */
  WARNING,
  /** The instruction is none that the dataset knows. */
  INSTRUCTION,
  /** An earlier row of the delivery has the same key and other values. */
  DUPLICATE_KEY,
  /** The row or its key is larger than Sluice or Postgres takes. */
  TOO_LARGE;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
