package dev.sluice.builder.mart.plan;

import java.util.Locale;

/** How a mart is maintained, from the cheapest way to the dearest. */
public enum Way {
  DELTA,
  REGROUP,
  REPLACE;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
