package dev.sluice.ingest.singer.load;

import static java.util.Objects.requireNonNull;

import dev.sluice.ingest.publish.Part;
import dev.sluice.ingest.singer.protocol.Message;
import dev.sluice.ingest.singer.protocol.UniqueNames;
import dev.sluice.ingest.singer.table.CellWriter;
import dev.sluice.ingest.singer.table.Design;
import dev.sluice.ingest.singer.table.Designer;
import dev.sluice.ingest.singer.table.RecordCells;
import dev.sluice.ingest.singer.table.Relation;
import dev.sluice.ingest.singer.table.Stamp;
import dev.sluice.ingest.singer.table.Stamps;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.Instruction;
import dev.sluice.schemas.row.Heading;
import dev.sluice.schemas.row.RawRowWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One stream within a run: its table, its rows and its versions. */
final class StreamLoad {
  private static final int MAX_NOTED_STRAYS = 100;

  final String stream;
  private final LoadRules rules;
  private final Checkpoints checkpoints;
  private final Stamps stamps;
  private final CellWriter writer = new CellWriter();
  private final Map<List<String>, Kind> demands = new LinkedHashMap<>();
  private final Set<String> strays = new TreeSet<>();
  private Message.@Nullable Schema schema;
  private @Nullable Dataset dataset;
  private @Nullable RecordCells cells;
  private Versions versions = new Versions(Versions.Stored.EMPTY);
  private Optional<String> versionColumn = Optional.empty();
  private OptionalLong lastVersion = OptionalLong.empty();
  private boolean retired;
  private long rows;
  private long lastTime;

  StreamLoad(String stream, LoadRules rules, Checkpoints checkpoints, Stamps stamps) {
    this.stream = stream;
    this.rules = rules;
    this.checkpoints = checkpoints;
    this.stamps = stamps;
  }

  /** Takes a SCHEMA, and tells whether it says anything new. */
  boolean describe(Message.Schema next) {
    if (next.equals(schema)) {
      return false;
    }
    schema = next;
    cells = null;
    return true;
  }

  Optional<Design> design(Relation before, UniqueNames tableNames) {
    return Optional.ofNullable(schema)
        .map(known -> Designer.design(rules.style(), before, known, tableNames, demands));
  }

  boolean hasTable() {
    return dataset != null;
  }

  /** Takes the table that has been declared: from a design, or else as an earlier run left it. */
  void attach(Dataset declared, Optional<Design> design, boolean created) {
    if (dataset == null) {
      OptionalLong announced = versions.announced();
      versions = checkpoints.versions(declared, created);
      announced.ifPresent(versions::activate); // It came while there were no rows to retire.
    }
    dataset = declared;
    cells =
        design
            .map(known -> new RecordCells(known, declared, rules.style().flavor(), writer))
            .orElse(null);
    versionColumn =
        declared.columns().stream()
            .filter(column -> column.from().contains(Stamp.TABLE_VERSION.column()))
            .map(Column::name)
            .findFirst();
    if (versionColumn.isEmpty()
        && design.isPresent()
        && demands.containsKey(Stamp.TABLE_VERSION.path())) {
      throw new ConfigurationException(
          "Cannot exclude "
              + Stamp.TABLE_VERSION.column()
              + " from "
              + declared.name()
              + ": it tells which rows are gone");
    }
  }

  /** Looks at a record, and returns nothing if the table has to be declared first. */
  Optional<RecordCells> take(Message.Row row) {
    if (versionColumn.isEmpty() && version(row).isPresent()) {
      needVersions();
      return Optional.empty();
    }
    if (cells == null) {
      return Optional.empty();
    }
    cells.take(row.members());
    if (cells.demands().isEmpty()) {
      return Optional.of(cells);
    }
    demands.putAll(cells.demands());
    return Optional.empty();
  }

  /** Writes the record that has been taken. */
  void write(Message.Row row, RecordCells record, long line) {
    Dataset table = requireNonNull(dataset);
    boolean keyed = !table.key().isEmpty();
    OptionalLong version = version(row);
    if (rows++ == 0 || !version.equals(lastVersion)) {
      lastVersion = version;
      beforeVersion(keyed, version);
    }
    if (!keyed) {
      checkpoints.beforeKeylessRow();
    }
    lastTime = stamps.date(row, version);
    Instruction instruction =
        !keyed
            ? Instruction.INSERT
            : rules.hardDelete() && record.isDeletion() ? Instruction.DELETE : Instruction.MUTATE;
    Part part = checkpoints.part(table);
    RawRowWriter out = part.begin(new Heading(instruction, lastTime, "line", line));
    if (versions.isReplaced(version)) {
      record.reject(
          out,
          RejectCode.RULE,
          "The record has the version " + version.getAsLong() + ", and a later one is active");
      return;
    }
    versions.write(version);
    record.write(out, stamps);
    for (String stray : record.strays()) {
      if (strays.contains(stray) || (strays.size() < MAX_NOTED_STRAYS && strays.add(stray))) {
        part.ignored(stray);
      }
    }
  }

  /** Makes sure that the next design has a column for versions, and tells whether it had none. */
  boolean needVersions() {
    demands.put(Stamp.TABLE_VERSION.path(), Kind.BIGINT);
    return versionColumn.isEmpty();
  }

  /** Takes an ACTIVATE_VERSION, and tells whether it is heeded. */
  boolean offer(long version) {
    if (versions.isStale(version)) {
      return false;
    }
    if (versions.offer(version) && dataset != null) {
      activate(version);
    }
    return true;
  }

  /** Tells whether a version is announced that has not taken effect, and has rows or none. */
  boolean awaitsActivation(boolean withRows) {
    return dataset != null
        && versions.announced().isPresent()
        && !versions.isStale(versions.announced().getAsLong())
        && versions.sentRowsOf(versions.announced().getAsLong()) == withRows;
  }

  void activateAnnounced() {
    activate(versions.announced().orElseThrow());
  }

  /** Says what was not loaded as it came. */
  List<String> notes() {
    List<String> notes = new ArrayList<>(writer.notes());
    if (!strays.isEmpty()) {
      notes.add("not loaded, since the SCHEMA lacks them: " + String.join(", ", strays));
    }
    return notes.stream().map(note -> stream + ": " + note).toList();
  }

  private void beforeVersion(boolean keyed, OptionalLong version) {
    if (!keyed && retired) {
      checkpoints.end(); // Without a key, retiring takes the later rows of its span too.
      retired = false;
    } else if (!keyed || versions.startsReplacing(version)) {
      checkpoints.secure();
    }
  }

  private void activate(long version) {
    Dataset table = requireNonNull(dataset);
    long time = versions.sentRowsOf(version) ? lastTime : stamps.now();
    Part part = checkpoints.part(table);
    if (!versions.activate(version)) {
      return;
    }
    retired = true;
    if (versionColumn.isEmpty()) {
      part.cut(time); // No row has ever had a version.
    } else if (rules.activation() == LoadRules.Activation.MARKS && !table.key().isEmpty()) {
      part.mark(time, versionColumn.get(), Long.toString(version), Stamp.DELETED_AT.column());
    } else {
      part.retire(time, versionColumn.get(), Long.toString(version));
    }
  }

  private OptionalLong version(Message.Row row) {
    return rules.activation() == LoadRules.Activation.IGNORED
        ? OptionalLong.empty()
        : versions.of(row.version());
  }
}
