package dev.sluice.builder.mart.plan;

/** A construct whose maintenance from changes the planner cannot prove right. */
public final class Unproven extends RuntimeException {
  /** Takes a phrase that completes "Its query has ...". */
  public Unproven(String construct) {
    super(construct);
  }

  public String construct() {
    return String.valueOf(getMessage());
  }
}
