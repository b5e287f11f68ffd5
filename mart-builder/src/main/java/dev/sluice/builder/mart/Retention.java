package dev.sluice.builder.mart;

import static java.util.stream.Collectors.toSet;

import dev.sluice.schemas.project.Cadence;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Project;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells which marts lose rows to {@code keep}, directly or through other marts. */
final class Retention {
  private final Project project;
  private final List<Expiring> tables = new ArrayList<>();

  private record Expiring(String table, Cadence.Keep keep, Set<String> readers) {}

  Retention(Project project) {
    this.project = project;
    for (Dataset dataset : project.datasets()) {
      dataset.snapshots().ifPresent(cadence -> add(dataset.name() + "_snapshot", cadence));
      dataset.partitionBy().ifPresent(setting -> add(dataset.name(), setting.cadence()));
    }
  }

  /** Notes the qualified names of all that a mart reads. Its inputs have been noted. */
  void note(String mart, List<String> relations) {
    Set<String> read =
        relations.stream()
            .map(
                name ->
                    name.replace("\"", "")
                        .replaceFirst("^(pg_temp\\w*|" + project.name() + ")\\.", ""))
            .collect(toSet());
    tables.stream()
        .filter(each -> read.contains(each.table) || !Collections.disjoint(read, each.readers))
        .forEach(each -> each.readers.add(mart));
  }

  List<String> describe() {
    return tables.stream()
        .map(
            each ->
                "%s: rows are removed after %s%s"
                    .formatted(
                        each.table,
                        each.keep,
                        each.readers.isEmpty()
                            ? ""
                            : ", and with them from the marts " + String.join(", ", each.readers)))
        .toList();
  }

  private void add(String table, Cadence cadence) {
    cadence.keep().ifPresent(keep -> tables.add(new Expiring(table, keep, new TreeSet<>())));
  }
}
