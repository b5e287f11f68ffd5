package dev.sluice.web.console;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import io.javalin.http.BadRequestResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps pages quick on tables of any size. A query gets a moment; if that is not enough, the page
 * goes out with a gap, and the browser asks for it again with patience.
 */
final class Patience {
  static final String PARAMETER = "patient";

  private static final Duration MOMENT = Duration.ofMillis(150);
  private static final Duration LONGEST = Duration.ofMinutes(2);
  private static final String TIMED_OUT = "57014";

  private final Session session;
  private final boolean patient;
  private final Instant deadline;

  Patience(Session session, boolean patient) {
    this.session = session;
    this.patient = patient;
    this.deadline = Instant.now().plus(patient ? LONGEST : MOMENT);
  }

  boolean isAskedFor() {
    return patient;
  }

  /** Returns what the queries yield, unless they run out of time. */
  <T> Optional<T> read(Supplier<T> queries) {
    try {
      return Optional.of(
          session.tentatively(
              () -> {
                session.execute(
                    "SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL statement_timeout = "
                        + Math.max(1, Duration.between(Instant.now(), deadline).toMillis()));
                return queries.get();
              }));
    } catch (PostgresException e) {
      if (e.state().equals(TIMED_OUT)) {
        return Optional.empty();
      }
      // A value that is not of its column's type, or a type that cannot be compared.
      throw e.state().startsWith("22") || e.state().equals("42883")
          ? new BadRequestResponse("Cannot search for that: " + e.getMessage())
          : e;
    }
  }
}
