package dev.sluice.cli.fault.rig;

import dev.sluice.catalog.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * One kind of input, in numbered steps, with a model of what it must come to. The model shares no
 * code with Sluice.
 */
interface Flow extends AutoCloseable {
  /** Returns its lines of {@code sluice.yaml}. */
  String yaml();

  Duration pace();

  /**
   * Draws a step and adds it to the model.
   *
   * @return an attempt to send it, which is repeated until it says that it was acknowledged
   */
  BooleanSupplier step(int number);

  /** Returns the last step that a reader sees. */
  long visible(Session snapshot);

  /** Returns the promises that a snapshot breaks. It is called while steps are under way. */
  List<String> inspect(Session snapshot);

  /** Returns, for each of some queries, the rows that it must yield once all steps have arrived. */
  Map<String, List<String>> expected();

  @Override
  default void close() {}
}
