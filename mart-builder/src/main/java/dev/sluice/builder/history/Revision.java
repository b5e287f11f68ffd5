package dev.sluice.builder.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How a batch changes the set of a dataset's deliveries.
 *
 * @param before the whole-table deliveries before the batch, in order
 * @param withdrawn the delivery that is taken back
 * @param added the batch's own delivery, if that is a whole table
 */
public record Revision(List<Sweep> before, List<Sweep> after, Optional<Long> withdrawn, Optional<Sweep> added) {

  public static Revision of(List<Sweep> before, Optional<Long> withdrawn, Optional<Sweep> added) {
    List<Sweep> after = new ArrayList<>(before);
    withdrawn.ifPresent(id -> after.removeIf(sweep -> sweep.delivery() == id));
    added.ifPresent(after::add);
    after.sort(Sweep.IN_ORDER);
    return new Revision(before, after, withdrawn, added);
  }

  /** Returns the revision as it concerns a key whose past it leaves alone. */
  public Revision atTheEnd() {
    return of(List.of(), Optional.empty(), added);
  }

  boolean withdraws(long delivery) {
    return withdrawn.isPresent() && withdrawn.get() == delivery;
  }
}
