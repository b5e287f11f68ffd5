package dev.sluice.builder.mart;

import dev.sluice.catalog.Session;
import java.util.function.Supplier;

/** The settings under which marts' queries are analysed and run. */
final class QuerySettings {
  private QuerySettings() {}

  /** Does the work in a savepoint, in the given time zone, and puts the settings back. */
  static <T> T within(Session session, String timeZone, Supplier<T> work) {
    return session.atomically(
        () -> {
          String[] before =
              session
                  .first("SELECT current_setting('TimeZone'), current_setting('jit')", row -> new String[] {row.getString(1), row.getString(2)})
                  .orElseThrow();
          // Compiling a query anew for every batch takes longer than it saves.
          set(session, timeZone, "off");
          T result = work.get();
          set(session, before[0], before[1]);
          return result;
        });
  }

  private static void set(Session session, String timeZone, String jit) {
    session.query("SELECT set_config('TimeZone', ?, true), set_config('jit', ?, true)", row -> true, timeZone, jit);
  }
}
