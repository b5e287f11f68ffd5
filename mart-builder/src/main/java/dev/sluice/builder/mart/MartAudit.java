package dev.sluice.builder.mart;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.List;
import java.util.Optional;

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
    Optional<String> staleCause = mart.standing().staleCause();
    if (staleCause.isPresent()) {
      return new Result(mart.name(), true, List.of("stale: " + staleCause.get()));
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
            new MartTable(session, mart.name()).requireFit(mart);
            List<String> differences =
                new Recompute(session, mart.table(session.names()), mart.query())
                    .compare(List.of());
            return differences.isEmpty() || !mayVary(mart) ? differences : compareStages(mart);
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

  /** Tells whether the mart may hold another valid result than its query gives this time. */
  private static boolean mayVary(Mart mart) {
    return mart.standing().capacity() > 0
        && !mart.standing().outdated()
        && mart.stages().stream().anyMatch(stage -> !stage.unsteady().isEmpty());
  }

  private List<String> compareStages(Mart mart) {
    return mart.stages().stream()
        .flatMap(
            stage ->
                new Recompute(session, mart.table(session.names(), stage), stage.query())
                    .compare(stage.unsteady()).stream())
        .toList();
  }
}
