package dev.sluice.builder.mart;

import java.util.Optional;

/**
 * A mart as the ledger has it.
 *
 * @param query one statement, with nothing after it
 * @param timeZone the project's, as Postgres spells it
 * @param outdated whether a table or view has changed its shape since the analysis
 */
record Mart(
    String name,
    String query,
    String timeZone,
    Analysis analysis,
    boolean outdated,
    Optional<String> staleCause) {
  /** Tells whether this is what the project asks for, and its analysis still holds. */
  boolean agreesWith(QueryText wanted, String zone) {
    return !outdated && query.equals(wanted.statement()) && timeZone.equals(zone);
  }
}
