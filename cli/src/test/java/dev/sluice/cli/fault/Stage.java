package dev.sluice.cli.fault;

/** How far a command's work has come, as seen from outside. */
enum Stage {
  /** Nothing has reached Kafka yet. */
  STARTING,
  /** Records are in {@code batches}. */
  SENDING,
  /** Records are in {@code mutations}, to be staged and checked. */
  SEQUENCING,
  /** Records are in {@code changes}. */
  APPLYING,
  /** A transaction is writing the dataset's table. */
  WRITING,
  /** The ledger has changed. */
  COMMITTED
}
