package dev.sluice.cli.fault;

import dev.sluice.cli.correction.Operation;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A way to break an operation. A new kind of fault is a new implementation of this. */
interface Fault {
  /** Starts the operation, and whatever else the fault is going to hit. */
  Attempt start(Operation operation);

  /**
   * An operation under way.
   *
   * @param strike breaks it, and tells whether that hit a running process
   */
  record Attempt(CompletableFuture<Integer> exitCode, BooleanSupplier strike) {}
}
