package dev.sluice.web.console;

import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Definition;
import dev.sluice.web.table.Relation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A dataset, as the top of its pages shows it.
 *
 * @param settings empty if the project no longer lists it
 */
public record DatasetHead(Datasets.Entry entry, Optional<Dataset> settings, Relation table) {
  public String name() {
    return entry.name();
  }

  public String path() {
    return "/datasets/" + name();
  }

  public List<String> key() {
    return entry.definition().keyFields().stream().map(Definition.Field::name).toList();
  }

  public Optional<String> source() {
    return settings.flatMap(Dataset::source);
  }

  public boolean takesDeliveries() {
    return settings.filter(dataset -> dataset.source().isEmpty()).isPresent();
  }

  /** Returns the address of a key's timeline. */
  public String timeline(List<String> values) {
    return Visit.link(
        path() + "/key",
        values.stream().flatMap(value -> Stream.of("k", value)).toArray(String[]::new));
  }

  Dataset listed() {
    return settings.orElseThrow(
        () ->
            new ConfigurationException(
                "Cannot change " + name() + ": sluice.yaml no longer lists it"));
  }
}
