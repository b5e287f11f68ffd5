package dev.sluice.catalog.ledger;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.Sources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the sources have found, so that every command knows their datasets without asking them. */
public final class Discoveries {
  private final Session session;
  private final String table;

  public Discoveries(Session session) {
    this.session = session;
    this.table = session.names().meta("discoveries");
  }

  /** Returns the discoveries by the names of their datasets, oldest dataset first. */
  public Map<String, Discovery> all() {
    Map<String, Discovery> all = new LinkedHashMap<>();
    session
        .query(
            "SELECT dataset, discovery FROM %s JOIN %s USING (dataset) ORDER BY id"
                .formatted(table, session.names().meta("datasets")),
            row -> Map.entry(row.getString(1), Json.read(row.getString(2), Discovery.class)))
        .forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    return all;
  }

  /** Returns the project with the datasets that its sources have found so far. Needs no ledger. */
  public Project addTo(Project project) {
    return addTo(project, List.of());
  }

  /** The same, as it would be once these discoveries are declared too. */
  public Project addTo(Project project, List<Discovery> found) {
    if (project.sources().isEmpty()) {
      return project;
    }
    List<Discovery> known = LedgerSchema.isCurrent(session) ? of(project) : List.of();
    return project.with(
        Stream.concat(known.stream(), found.stream().map(each -> each.after(known))).toList());
  }

  /** Returns the discoveries that the project still has a source for, under the same prefix. */
  public List<Discovery> of(Project project) {
    Sources sources = project.sources();
    return all().entrySet().stream()
        .filter(entry -> sources.find(entry.getValue().source()).isPresent())
        .filter(entry -> sources.datasetName(entry.getValue()).equals(entry.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Records what a declared dataset was made from. */
  public void save(String dataset, Discovery discovery) {
    session.update(
        "INSERT INTO "
            + table
            + " VALUES (?, ?::jsonb) ON CONFLICT (dataset) DO UPDATE SET discovery = excluded.discovery",
        dataset,
        Json.write(discovery));
  }
}
