package dev.sluice.builder.history;

import dev.sluice.builder.history.Change.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the changes that lead from one state of a key to the next. */
public final class Difference {
  private Difference() {}

  /** A timeline with its versions, worked out once. */
  public record State(Timeline timeline, List<Version> versions) {
    public static State of(Timeline timeline) {
      return new State(timeline, timeline.versions());
    }

    public @Nullable Version current() {
      return versions.isEmpty() || !versions.get(versions.size() - 1).current()
          ? null
          : versions.get(versions.size() - 1);
    }

    /** Returns the observations other than the one that opened the current version. */
    public List<Observation> past() {
      Version current = current();
      List<Observation> past = new ArrayList<>(timeline.known());
      past.removeIf(
          observation -> current != null && observation.stamp().equals(current.opener().stamp()));
      return past;
    }

    private List<Version> closed() {
      return current() == null ? versions : versions.subList(0, versions.size() - 1);
    }
  }

  public static void between(State before, State after, Consumer<Change> out) {
    ofVersions(before, after, out);
    between(
        before.timeline.residue(before.versions),
        after.timeline.residue(after.versions),
        observation -> out.accept(Change.of(Kind.FORGOTTEN, observation)),
        observation -> out.accept(Change.of(Kind.OBSERVED, observation)));
  }

  /** Leaves out the observations that the versions do not imply. */
  public static void ofVersions(State before, State after, Consumer<Change> out) {
    Version was = before.current();
    Version is = after.current();
    if (is != null && (was == null || !was.sameAs(is))) {
      out.accept(Change.of(was == null ? Kind.OPENED : Kind.SUPERSEDING, is));
    } else if (is == null && was != null) {
      out.accept(Change.of(Kind.ENDED, was));
    }
    between(
        before.closed(),
        after.closed(),
        Version.IN_ORDER,
        Version::sameAs,
        version -> out.accept(Change.of(Kind.WITHDRAWN, version)),
        version -> out.accept(Change.of(Kind.CLOSED, version)));
  }

  /**
   * Compares two lists of observations. One that is replaced is removed before the other is added.
   */
  public static void between(
      List<Observation> before,
      List<Observation> after,
      Consumer<Observation> removed,
      Consumer<Observation> added) {
    between(before, after, Observation.IN_ORDER, Observation::sameAs, removed, added);
  }

  private static <T> void between(
      List<T> before,
      List<T> after,
      Comparator<T> order,
      BiPredicate<T, T> same,
      Consumer<T> removed,
      Consumer<T> added) {
    int old = 0;
    for (T next : after) {
      while (old < before.size()
          && order.compare(before.get(old), next) <= 0
          && !same.test(before.get(old), next)) {
        removed.accept(before.get(old++));
      }
      if (old < before.size() && same.test(before.get(old), next)) {
        old++;
      } else {
        added.accept(next);
      }
    }
    while (old < before.size()) {
      removed.accept(before.get(old++));
    }
  }
}
