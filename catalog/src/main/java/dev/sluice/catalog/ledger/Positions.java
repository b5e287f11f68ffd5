package dev.sluice.catalog.ledger;

import dev.sluice.catalog.kafka.Epoch;
import java.util.HashMap;
import java.util.Map;
import dev.sluice.catalog.Session;
import org.apache.kafka.common.TopicPartition;

/** Where in the {@code changes} topic the writers of an epoch resume. */
public final class Positions {
  private final Session session;
  private final Epoch epoch;
  private final String table;

  public Positions(Session session, Epoch epoch) {
    this.session = session;
    this.epoch = epoch;
    this.table = session.names().meta("positions");
  }

  /** Returns the next offset to read of every partition. */
  public Map<TopicPartition, Long> all() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    epoch.partitions(Epoch.Topic.CHANGES).forEach(partition -> offsets.put(partition, 0L));
    session
        .query("SELECT track, n - 1, o FROM " + table + ", unnest(offsets) WITH ORDINALITY u(o, n) WHERE epoch = ?",
            row -> Map.entry(epoch.changes(row.getInt(1), row.getInt(2)), row.getLong(3)), epoch.id())
        .forEach(position -> offsets.put(position.getKey(), position.getValue()));
    return offsets;
  }

  /** Moves a track forwards; a writer that has fallen behind its successor cannot move it back. */
  public void advance(int track, long[] offsets) {
    session.update(
        "INSERT INTO " + table + " AS p VALUES (?, ?, ?) ON CONFLICT (epoch, track) DO UPDATE SET offsets = greatest(p.offsets, excluded.offsets)",
        epoch.id(), track, offsets);
  }
}
