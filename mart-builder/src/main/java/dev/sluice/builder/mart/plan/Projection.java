package dev.sluice.builder.mart.plan;

import java.util.List;
import java.util.Optional;

/** The delta way for filters, joins and unions, whose changes are those of the joined rows. */
record Projection(Source.Derived query) implements Plan {
  @Override
  public Way way() {
    return Way.DELTA;
  }

  @Override
  public String reason() {
    return "It only filters, joins and computes, so just the changed rows are put through it.";
  }

  @Override
  public List<Lookup> lookups() {
    return query.joinLookups().distinct().toList();
  }

  @Override
  public Optional<State> state(String table) {
    return Optional.empty();
  }

  @Override
  public Optional<Update> update(Workspace workspace, String state) {
    return new Signed(workspace).rows(query).map(rows -> new Update(List.of(), rows));
  }
}
