package dev.sluice.builder.mart.plan;

/** Rows that come or go. */
public final class Signed {
  /** The column that holds 1 for a row that comes, and -1 for one that goes. */
  public static final String SIGN = "sluice_sign";

  private Signed() {}
}
