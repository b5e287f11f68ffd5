package dev.sluice.schemas.project;

import java.util.Locale;

/** What a delivery says about its dataset. */
public enum Mode {
  /** More facts. */
  APPEND,
  /** The whole table. */
  REPLACE,
  /** Changes to some keys. */
  MUTATION;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
