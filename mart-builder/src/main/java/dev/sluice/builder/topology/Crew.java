package dev.sluice.builder.topology;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The key partitions of one thread. They commit together, and a commit takes longer than a small
 * batch does, so only the last to finish a batch asks for one.
 */
final class Crew {
  private static final ThreadLocal<Crew> OF_THREAD = ThreadLocal.withInitial(Crew::new);

  /**
   * A batch that a partition did before it came here is never complete, and the timer commits it.
   */
  private static final int MAX_BATCHES = 1000;

  private final Map<UUID, Integer> finished = new HashMap<>();
  private int members;

  static Crew join() {
    Crew crew = OF_THREAD.get();
    crew.change(1);
    return crew;
  }

  void leave() {
    change(-1);
  }

  /** Notes that one member is done with a batch, and tells whether all are. */
  synchronized boolean finish(UUID batch) {
    if (finished.size() > MAX_BATCHES) {
      finished.clear();
    }
    if (finished.merge(batch, 1, Integer::sum) < members) {
      return false;
    }
    finished.remove(batch);
    return true;
  }

  private synchronized void change(int more) {
    members += more;
  }
}
