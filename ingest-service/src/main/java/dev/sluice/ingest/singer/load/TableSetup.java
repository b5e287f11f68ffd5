package dev.sluice.ingest.singer.load;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.ingest.singer.table.ChildViews;
import dev.sluice.ingest.singer.table.Design;
import dev.sluice.ingest.singer.table.Flavor;
import dev.sluice.ingest.singer.table.Relation;
import dev.sluice.ingest.singer.table.StreamTables;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.row.type.Excerpt;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Has the tables of streams declared, between the spans that use them. */
final class TableSetup {
  private final Session session;
  private final String source;
  private final Flavor flavor;
  private final Declarer declarer;
  private final Checkpoints checkpoints;
  private final StreamTables tables;
  private final Consumer<String> notes;

  private record Step(
      StreamLoad stream, Optional<Design> design, Discovery discovery, boolean created) {}

  TableSetup(
      Session session,
      String source,
      Flavor flavor,
      Declarer declarer,
      Checkpoints checkpoints,
      Consumer<String> notes) {
    this.session = session;
    this.source = source;
    this.flavor = flavor;
    this.declarer = declarer;
    this.checkpoints = checkpoints;
    this.notes = notes;
    tables = new StreamTables(session, source);
  }

  boolean exists(String stream) {
    return tables.find(stream).isPresent();
  }

  /** Declares streams that have a schema, or a table from an earlier run. */
  void declare(Collection<StreamLoad> streams) {
    List<Step> steps = streams.stream().map(this::plan).toList();
    if (steps.stream().anyMatch(this::changesTable)) {
      checkpoints.end();
      checkpoints.settle();
    }
    // First, so that no crash leaves a column wider than its record says.
    steps.forEach(
        step ->
            step.design.ifPresent(design -> tables.update(step.stream.stream, design.relation())));
    List<Dataset> datasets = declarer.declare(steps.stream().map(Step::discovery).toList());
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step.design.isPresent()) {
        tables.save(step.stream.stream, datasets.get(i).name(), step.design.get().relation());
        new ChildViews(session, step.design.get(), notes).define();
      }
    }
    checkpoints.admit(datasets);
    for (int i = 0; i < steps.size(); i++) {
      steps.get(i).stream.attach(datasets.get(i), steps.get(i).design, steps.get(i).created);
    }
  }

  private boolean changesTable(Step step) {
    return !step.created
        && !tables.discovery(step.stream.stream).equals(Optional.of(step.discovery));
  }

  private Step plan(StreamLoad stream) {
    boolean created = !exists(stream.stream);
    Relation before =
        tables.find(stream.stream).orElseGet(() -> tables.create(stream.stream, flavor));
    if (created && flavor != Flavor.SLUICE && !before.name().equals(flavor.table(stream.stream))) {
      notes.accept(
          "%s: its table is %s, since its own name is taken or too long"
              .formatted(stream.stream, before.name()));
    }
    Optional<Design> design = stream.design(before, tables.names());
    if (flavor != Flavor.SLUICE) {
      design.ifPresent(this::requireFreeNames);
    }
    Discovery discovery =
        design
            .map(known -> known.discovery(source))
            .or(() -> tables.discovery(stream.stream))
            .orElseThrow();
    return new Step(stream, design, discovery, created);
  }

  private void requireFreeNames(Design design) {
    String table = design.relation().name();
    List<String> taken = new ArrayList<>(new ChildViews(session, design, notes).obstacles());
    if (new Datasets(session)
            .find(table)
            .flatMap(entry -> entry.definition().source())
            .filter(source::equals)
            .isEmpty()
        && session.holds("SELECT to_regclass(?) IS NOT NULL", session.names().table(table))) {
      taken.add(0, table);
    }
    if (!taken.isEmpty()) {
      throw new ConfigurationException(
          "Cannot load the stream %s: the schema %s has %s, which this target did not make and leaves alone. To move over, name another schema in the config, or put the old tables aside (CREATE SCHEMA old; ALTER TABLE %s SET SCHEMA old). Then run the tap once without its state"
              .formatted(
                  Excerpt.of(design.schema().stream()),
                  session.names().project(),
                  String.join(", ", taken),
                  session.names().table(taken.get(0))));
    }
  }
}
