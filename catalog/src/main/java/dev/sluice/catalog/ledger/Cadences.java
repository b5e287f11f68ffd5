package dev.sluice.catalog.ledger;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Cadence;
import java.util.Optional;

/**
 * The ledger's snapshot tables and partitioned tables: their settings, and how far time has come.
 */
public final class Cadences {
  private final Session session;
  private final String table;

  /** What is recorded of a dataset. Its mode tells which kind it can have. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  public sealed interface State {}

  /**
   * A snapshot table that is maintained.
   *
   * @param earliest the first moment, in microseconds, at which a version begins or ends
   * @param first the start of its first period, in days since 1970
   * @param next the start of the period after its last, likewise
   */
  public record Snapshotted(Cadence cadence, String timeZone, long earliest, long first, long next)
      implements State {}

  /**
   * A partitioned table.
   *
   * @param field the id of the column that it is partitioned by
   * @param expiredBefore the value, in microseconds, below which it holds no rows
   */
  public record Partitioned(int field, Cadence cadence, String timeZone, long expiredBefore)
      implements State {}

  public Cadences(Session session) {
    this.session = session;
    this.table = session.names().meta("cadences");
  }

  public <T extends State> Optional<T> find(String dataset, Class<T> kind) {
    return session
        .first(
            "SELECT state FROM " + table + " WHERE dataset = ?",
            row -> Json.read(row.getString(1), State.class),
            dataset)
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  public void save(String dataset, State state) {
    session.update(
        "INSERT INTO "
            + table
            + " VALUES (?, ?::jsonb) ON CONFLICT (dataset) DO UPDATE SET state = excluded.state",
        dataset,
        Json.write(state));
  }

  public void remove(String dataset) {
    session.update("DELETE FROM " + table + " WHERE dataset = ?", dataset);
  }
}
