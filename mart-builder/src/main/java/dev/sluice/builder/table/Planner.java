package dev.sluice.builder.table;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.builder.table.Ownership.Maker;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Cadences;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Evolution;
import dev.sluice.schemas.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares a project with the ledger and with what stands in Postgres. It only reads. */
final class Planner {
  private final Session session;

  Planner(Session session) {
    this.session = session;
  }

  List<Plan> plan(Project project, List<Datasets.Entry> stored) {
    requireUtf8();
    Map<String, Definition> definitions =
        stored.stream().collect(toMap(Datasets.Entry::name, Datasets.Entry::definition));
    // Sources are read only once the project has passed this check.
    if (!stored.isEmpty()
        && project.datasets().stream().allMatch(dataset -> dataset.source().isEmpty())
        && project.datasets().stream().map(Dataset::name).noneMatch(definitions::containsKey)) {
      throw new ConfigurationException(
          "Cannot use the schema %s: it seems to hold another project, since sluice.yaml lists none of its datasets (%s). Give this project another 'name', list one of them, or remove each with 'sluice drop DATASET'"
              .formatted(
                  project.name(),
                  stored.stream().map(Datasets.Entry::name).collect(joining(", "))));
    }
    return project.datasets().stream()
        .map(dataset -> plan(dataset, Optional.ofNullable(definitions.get(dataset.name()))))
        .toList();
  }

  Plan plan(Dataset dataset, Optional<Definition> stored) {
    boolean postgis =
        dataset.columns().stream()
                .anyMatch(column -> column.type().kind() == ColumnType.Kind.GEOMETRY)
            && DatasetObjects.postgisSchema(session).isPresent();
    Definition first = Definition.first(dataset, postgis);
    Plan plan = stored.isPresent() ? change(stored.get(), dataset, first, postgis) : create(first);
    RowWidth.check(plan.definition());
    return plan;
  }

  private Plan create(Definition first) {
    requireFree(first, Set.of());
    return new Plan.Create(first);
  }

  private Plan change(Definition before, Dataset dataset, Definition first, boolean postgis) {
    Inventory inventory = new Inventory(session, before);
    List<String> tables = new DatasetObjects(session, before).tables();
    Map<String, Maker> makers = inventory.makers();
    makers.forEach(
        (object, maker) -> {
          if (maker != Maker.SLUICE && tables.contains(object)) {
            throw new ConfigurationException(
                "Cannot load %s: the table %s that Sluice made has been dropped, renamed or replaced. Put it back, or start over with 'sluice drop %s'"
                    .formatted(dataset.name(), object.replace("\"", ""), dataset.name()));
          }
          if (maker == Maker.USER) {
            throw Ownership.DATASET.taken(object, dataset.name());
          }
        });
    Definition next;
    try {
      next = Evolution.next(before, revisions(before), dataset, postgis);
    } catch (ConfigurationException refusal) {
      if (hasLoaded(dataset.name())
          || !inventory.isEmpty()
          || dataset.partitionBy().isPresent()
          || new Cadences(session).find(dataset.name(), Cadences.Partitioned.class).isPresent()) {
        throw refusal;
      }
      requireFree(first, makers.keySet());
      return new Plan.Remake(
          before,
          new Definition(
              first.dataset(),
              before.revision() + 1,
              first.mode(),
              first.fields(),
              first.key(),
              first.source()));
    }
    PartitionedTable.requireSameKey(session, before, next, dataset);
    boolean repair = makers.containsValue(Maker.NOBODY);
    return next.equals(before) && !repair
        ? new Plan.Keep(before)
        : new Plan.Evolve(before, next, repair);
  }

  private void requireFree(Definition definition, Set<String> own) {
    new Inventory(session, definition)
        .makers()
        .forEach(
            (object, maker) -> {
              if (maker == Maker.NOBODY || own.contains(object)) {
                return;
              }
              throw maker == Maker.USER
                  ? Ownership.DATASET.taken(object, definition.dataset())
                  : new ConfigurationException(
                      "Cannot make %s: it exists, but the ledger in %s does not know it. Restore the ledger, or rename or drop it"
                          .formatted(object.replace("\"", ""), session.names().metaSchema()));
            });
  }

  private List<Definition> revisions(Definition current) {
    return current.revision() == 1
        ? List.of()
        : session.query(
            "SELECT definition FROM " + session.names().meta("definitions") + " WHERE dataset = ?",
            row -> Json.read(row.getString(1), Definition.class),
            current.dataset());
  }

  private boolean hasLoaded(String dataset) {
    return session.holds(
        "SELECT EXISTS (SELECT FROM "
            + session.names().meta("deliveries")
            + " WHERE dataset = ? AND (status = 'loaded' OR (status = 'streaming' AND rows_read > rejected)))",
        dataset);
  }

  private void requireUtf8() {
    String encoding = session.first("SHOW server_encoding", row -> row.getString(1)).orElseThrow();
    if (!encoding.equals("UTF8")) {
      throw new ConfigurationException(
          "Cannot use a database in the encoding %s: point 'postgres' at one made with CREATE DATABASE ... ENCODING 'UTF8' TEMPLATE template0"
              .formatted(encoding));
    }
  }
}
