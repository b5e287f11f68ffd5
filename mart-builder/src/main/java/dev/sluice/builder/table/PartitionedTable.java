package dev.sluice.builder.table;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Cadences;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Micros;
import dev.sluice.schemas.project.PartitionBy;
import dev.sluice.schemas.row.Timestamps;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/**
 * The shape of a table with {@code partition_by}. It has two partitions: one for plausible times,
 * which is partitioned by period in its turn, and a default one for NULL and all other values. To
 * attach a period beside a default partition would lock readers out; one level down, it does not.
 */
public final class PartitionedTable {
  /** The times that get partitions, in microseconds: from this one up to {@link #UNTIL}. */
  public static final long FROM = Micros.of(Instant.parse("1970-01-01T00:00:00Z"));

  public static final long UNTIL = Micros.of(Instant.parse("2100-01-01T00:00:00Z"));

  private PartitionedTable() {}

  /** Returns the partition that periods are attached to. */
  public static String periods(Names names, String dataset) {
    return names.meta(dataset + "_periods");
  }

  static String clause(PartitionBy setting) {
    return "PARTITION BY RANGE (" + Names.quote(setting.column()) + ")";
  }

  static void complete(Session session, String dataset, PartitionBy setting) {
    Names names = session.names();
    session.execute(
        "CREATE TABLE %s PARTITION OF %s FOR VALUES FROM ('%s') TO ('%s') %s"
            .formatted(
                periods(names, dataset),
                names.table(dataset),
                Timestamps.utc(FROM),
                Timestamps.utc(UNTIL),
                clause(setting)));
    session.execute(
        "CREATE TABLE %s PARTITION OF %s DEFAULT"
            .formatted(names.meta(dataset + "_outliers"), names.table(dataset)));
  }

  /** Records a table's settings. Its periods and {@code keep} may change at any time. */
  public static void record(
      Session session, Definition definition, PartitionBy setting, ZoneId zone) {
    int field =
        definition.fields().stream().map(Definition.Field::name).toList().indexOf(setting.column());
    new Cadences(session)
        .save(
            definition.dataset(),
            new Cadences.Partitioned(field, setting.cadence(), zone.getId(), Micros.ALWAYS));
  }

  /** Refuses what Postgres cannot change in place: whether, and by what, a table is partitioned. */
  static void requireSameKey(Session session, Definition before, Definition next, Dataset wanted) {
    Optional<Integer> field =
        new Cadences(session)
            .find(wanted.name(), Cadences.Partitioned.class)
            .map(Cadences.Partitioned::field);
    Optional<String> column = field.map(id -> next.fields().get(id).name());
    String change;
    if (!column.equals(wanted.partitionBy().map(PartitionBy::column))) {
      change =
          column
              .map(name -> "change or remove the 'partition_by' column '" + name + "' of")
              .orElse("add 'partition_by' to");
    } else if (field
        .filter(id -> !before.fields().get(id).type().equals(next.fields().get(id).type()))
        .isPresent()) {
      change = "change the type of the 'partition_by' column '" + column.orElseThrow() + "' of";
    } else {
      return;
    }
    throw new ConfigurationException(
        "Cannot %s %s, since Postgres cannot do that to a table in place. Take the change back, load the files under a new dataset name, or start over with 'sluice drop %2$s'"
            .formatted(change, wanted.name()));
  }
}
