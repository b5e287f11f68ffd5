package dev.sluice.builder.store;

import dev.sluice.builder.plan.Keyed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cursor over a list in key order, for merging it with others. */
final class Run<T extends Keyed> {
  private final List<T> items;
  private int next;

  Run(List<T> items) {
    this.items = items;
  }

  /** Returns the lowest key that any of the runs stands on. */
  static @Nullable Keyed first(Run<?> one, Run<?> two, Run<?> three) {
    return three.lower(two.lower(one.lower(null)));
  }

  boolean hasNext() {
    return next < items.size();
  }

  T peek() {
    return items.get(next);
  }

  /** Moves past the next item if it has the key. */
  @Nullable T takeOne(Keyed key) {
    return standsOn(key) ? items.get(next++) : null;
  }

  /** Moves past the next items that have the key. */
  List<T> take(Keyed key) {
    int from = next;
    while (standsOn(key)) {
      next++;
    }
    return next == from
        ? List.of()
        : next == from + 1 ? List.of(items.get(from)) : items.subList(from, next);
  }

  private boolean standsOn(Keyed key) {
    return hasNext() && Keyed.compare(peek(), key) == 0;
  }

  private @Nullable Keyed lower(@Nullable Keyed other) {
    return hasNext() && (other == null || Keyed.compare(peek(), other) < 0) ? peek() : other;
  }
}
