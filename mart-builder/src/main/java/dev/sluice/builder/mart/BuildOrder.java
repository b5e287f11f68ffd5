package dev.sluice.builder.mart;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.PostgresException;
import dev.sluice.schemas.error.ConfigurationException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Takes marts in the order in which they need each other. A query can be analysed only once the
 * marts that it reads are there, so the order is found by trying.
 */
final class BuildOrder {
  private static final String UNDEFINED_TABLE = "42P01";

  private final Map<String, QueryText> pending = new TreeMap<>();
  private final Map<String, List<String>> awaited = new HashMap<>();
  private final Map<String, ConfigurationException> failures = new HashMap<>();

  BuildOrder(List<QueryText> queries) {
    queries.forEach(query -> pending.put(query.name(), query));
  }

  /**
   * Hands each mart to {@code build} after all that it reads, or fails on an invalid query or a
   * cycle.
   */
  void forEach(Function<QueryText, Analysis> analyzer, BiConsumer<QueryText, Analysis> build) {
    while (!pending.isEmpty()) {
      int before = pending.size();
      for (QueryText query : List.copyOf(pending.values())) {
        attempt(query, analyzer)
            .ifPresent(
                analysis -> {
                  build.accept(query, analysis);
                  pending.remove(query.name());
                });
      }
      if (pending.size() == before) {
        throw obstacle();
      }
    }
  }

  private Optional<Analysis> attempt(QueryText query, Function<QueryText, Analysis> analyzer) {
    String name = query.name();
    failures.remove(name);
    try {
      Analysis analysis = analyzer.apply(query);
      List<String> inputs = analysis.inputs().stream().filter(pending::containsKey).toList();
      awaited.put(name, inputs);
      return inputs.isEmpty() ? Optional.of(analysis) : Optional.empty();
    } catch (ConfigurationException e) {
      List<String> missing = pending.keySet().stream().filter(mart -> lacks(e, mart)).toList();
      if (missing.isEmpty()) {
        // The fault may lie with the old columns of a mart that is still to be built.
        failures.put(name, e);
        awaited.put(
            name,
            pending.keySet().stream()
                .filter(mart -> !mart.equals(name) && query.mentions(mart))
                .toList());
      } else {
        awaited.put(name, missing);
      }
      return Optional.empty();
    }
  }

  private static boolean lacks(ConfigurationException failure, String mart) {
    return failure.getCause() instanceof PostgresException e
        && e.state().equals(UNDEFINED_TABLE)
        && (e.getMessage().contains('"' + mart + '"') || e.getMessage().contains('.' + mart + '"'));
  }

  /** Follows what the marts wait for, to a query that is at fault or round a cycle. */
  private ConfigurationException obstacle() {
    List<String> path = new ArrayList<>();
    String mart = pending.keySet().iterator().next();
    while (!path.contains(mart)) {
      path.add(mart);
      mart = requireNonNull(awaited.get(mart)).stream().findFirst().orElse(mart);
    }
    List<String> cycle = path.subList(path.indexOf(mart), path.size());
    String circle = String.join(" -> ", cycle) + " -> " + mart;
    return cycle.stream()
        .flatMap(member -> Stream.ofNullable(failures.get(member)))
        .findFirst()
        .orElseGet(
            () ->
                new ConfigurationException(
                    "Cannot build marts that read each other in a cycle: " + circle));
  }
}
