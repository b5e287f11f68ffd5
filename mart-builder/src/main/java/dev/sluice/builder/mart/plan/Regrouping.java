package dev.sluice.builder.mart.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The regroup way: runs the query for the groups that a change touches. The state is a copy of the
 * query's rows with their groups, which the rows themselves need not show.
 */
record Regrouping(Select select, Groups groups, String cause) implements Plan {
  @Override
  public Way way() {
    return Way.REGROUP;
  }

  @Override
  public String reason() {
    return "It has %s, so it is run again for each value of (%s) that a change touches.%s"
        .formatted(
            cause,
            groups.keys().stream().map(Sql::readable).collect(joining(", ")),
            groups.lookups().findAny().isPresent()
                ? ""
                : " None of those is a column with an index, so that takes a scan.");
  }

  @Override
  public List<Lookup> lookups() {
    return Stream.concat(select.joinLookups(), groups.lookups()).distinct().toList();
  }

  @Override
  public Optional<State> state(String table) {
    return Optional.of(
        new State(query("true"), "SELECT %s FROM %s".formatted(Sql.list(values()), table)));
  }

  @Override
  public Optional<Update> update(Workspace workspace, String state) {
    String touched = "SELECT %s AS %s, %s FROM (%s) changed GROUP BY %3$s";
    return new Signed(workspace)
        .rows(select, Select.named(groups.keys(), groups.columns()))
        .flatMap(
            rows ->
                workspace.store(
                    touched.formatted(
                        groups.digest(groups.columns()), GROUP, Sql.list(groups.columns()), rows)))
        .map(
            table ->
                new Update(
                    Groups.replace(
                        state,
                        table,
                        groups.restrictions(table).stream().map(this::query).toList()),
                    "SELECT %s, -1 FROM %s UNION ALL SELECT %1$s, 1 FROM %s"
                        .formatted(Sql.list(values()), Groups.GONE, Groups.COME)));
  }

  private List<String> values() {
    return Plan.columns("value", select.outputs().size());
  }

  private String query(String restriction) {
    return select.query(
        groups.digest(groups.keys())
            + " AS "
            + GROUP
            + ", "
            + Select.named(select.outputs(), values()),
        restriction);
  }
}
