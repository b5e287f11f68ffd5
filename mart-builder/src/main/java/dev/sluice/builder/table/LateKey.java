package dev.sluice.builder.table;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import java.util.List;
import java.util.Optional;

/**
 * Turns an {@code append} dataset into one of mutations, with each row as a key's first version.
 */
record LateKey(Session session, Dataset wanted) {

  /** Does nothing unless the ledger has the first mode, and the project the second. */
  void add() {
    Datasets datasets = new Datasets(session);
    datasets
        .find(wanted.name())
        .map(Datasets.Entry::definition)
        .filter(before -> before.mode() == Mode.APPEND && wanted.mode() == Mode.MUTATION)
        .flatMap(this::keyed)
        .ifPresent(
            keyed -> {
              requireUnique(keyed);
              new DatasetObjects(session, keyed).completeTable();
              datasets.define(keyed);
              datasets.startGeneration(wanted.name());
            });
  }

  private Optional<Definition> keyed(Definition before) {
    List<String> names = before.fields().stream().map(Definition.Field::name).toList();
    List<Integer> key = wanted.key().stream().map(names::indexOf).toList();
    return key.contains(-1)
        ? Optional.empty()
        : Optional.of(
            new Definition(
                before.dataset(), before.revision() + 1, Mode.MUTATION, before.fields(), key));
  }

  private void requireUnique(Definition keyed) {
    String key = Names.list(keyed.keyFields());
    session
        .first(
            "SELECT ROW(%1$s)::text, count(*) FROM %2$s GROUP BY %1$s HAVING count(*) > 1 OR num_nulls(%1$s) > 0 OR concat(%1$s) = '' LIMIT 1"
                .formatted(key, session.names().table(wanted.name())),
            row -> row.getString(1) + " is in " + row.getLong(2))
        .ifPresent(
            example -> {
              throw new ConfigurationException(
                  "Cannot take mutations for %s: each row that is loaded needs a %s of its own, and %s of them. Take back those deliveries with `sluice undo`, and import them again with ENFORCE_IMPORT_IF_TABLE_EXISTS"
                      .formatted(wanted.name(), String.join(", ", wanted.key()), example));
            });
  }
}
