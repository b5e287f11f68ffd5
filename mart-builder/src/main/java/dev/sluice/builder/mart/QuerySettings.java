package dev.sluice.builder.mart;

import static java.util.stream.Collectors.toMap;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import java.util.Map;
import java.util.function.Supplier;

/** The settings under which marts' queries are analysed and run. */
final class QuerySettings {
  private QuerySettings() {}

  /** Does the work in a savepoint, in the given time zone, and puts the settings back. */
  static <T> T within(Session session, String timeZone, Supplier<T> work) {
    Map<String, String> settings =
        Map.of(
            "TimeZone",
            timeZone,
            // As QueryText assumes when it looks for a second statement.
            "standard_conforming_strings",
            "on",
            // Compiling a query anew for every batch takes longer than it saves.
            "jit",
            "off",
            // A sum of floats depends on the order of its rows, which these two would vary.
            "max_parallel_workers_per_gather",
            "0",
            "synchronize_seqscans",
            "off");
    return session.atomically(
        () -> {
          Map<String, String> before = swap(session, settings);
          T result = work.get();
          swap(session, before);
          return result;
        });
  }

  /** Sets values until the transaction ends, and returns the former ones. */
  private static Map<String, String> swap(Session session, Map<String, String> settings) {
    return session
        .query(
            "SELECT key, current_setting(key), set_config(key, value, true) FROM jsonb_each_text(?::jsonb)",
            row -> Map.entry(row.getString(1), row.getString(2)),
            Json.write(settings))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
