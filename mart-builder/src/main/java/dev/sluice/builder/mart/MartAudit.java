package dev.sluice.builder.mart;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.List;

/** Compares each mart with its query, and writes nothing. */
public final class MartAudit {
  private final Session session;

  /**
   * How a mart compares.
   *
   * @param comparable false if its query depends on the clock or on chance
   */
  public record Result(String mart, boolean comparable, List<String> differences) {}

  public MartAudit(Session session) {
    this.session = session;
  }

  public List<Result> run() {
    return new MartLedger(session).all().values().stream().map(this::audit).toList();
  }

  private Result audit(Mart mart) {
    if (mart.staleCause().isPresent()) {
      return new Result(mart.name(), true, List.of("stale: " + mart.staleCause().get()));
    }
    return mart.analysis().clock()
        ? new Result(mart.name(), false, List.of())
        : new Result(mart.name(), true, compare(mart));
  }

  private List<String> compare(Mart mart) {
    try {
      return QuerySettings.within(
          session,
          mart.timeZone(),
          () -> {
            Refresh.requireFit(session, mart);
            return new Recompute(session, mart).compare();
          });
    } catch (PostgresException e) {
      if (!e.refused()) {
        throw e;
      }
      return List.of("its query fails: " + e.getMessage());
    } catch (ConfigurationException e) {
      return List.of(e.getMessage());
    }
  }
}
