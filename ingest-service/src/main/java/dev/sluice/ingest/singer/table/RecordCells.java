package dev.sluice.ingest.singer.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.ingest.singer.protocol.Members;
import dev.sluice.ingest.singer.protocol.Shape;
import dev.sluice.schemas.error.RejectCode;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.type.Excerpt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds a dataset's cells in a stream's records, one record at a time and with no tree. */
public final class RecordCells {
  /** Up to so many columns, any row fits a page of Postgres. */
  private static final int NARROW_COLUMNS = 320;

  private static final int PAGE_BYTES_FOR_VALUES = 7800;
  private static final int POINTER_BYTES = 24;

  private final Field root;
  private final Field deletedAt;
  private final Cell[] cells;
  private final List<Field> key;
  private final List<Field> required;
  private final boolean describesChanges;
  private final Flavor flavor;
  private final CellWriter writer;
  private final Map<List<String>, Kind> demands = new LinkedHashMap<>();
  private final List<String> strays = new ArrayList<>();
  private @Nullable Field mistyped;
  private long record;

  /**
   * A column of the dataset.
   *
   * @param top the record's own field that holds the value, or is it
   * @param fallback has the schema's default as its only member
   */
  private record Cell(
      Field field, Field top, Kind kind, @Nullable Stamp stamp, @Nullable Members fallback) {}

  public RecordCells(Design design, Dataset dataset, Flavor flavor, CellWriter writer) {
    this.flavor = flavor;
    this.writer = writer;
    Shape shape = design.schema().shape();
    root = new Field(List.of(), shape);
    Map<String, Field> byColumn = new HashMap<>();
    for (Relation.Slot slot : design.slots()) {
      Field field = root;
      for (String name : slot.path()) {
        field.flattened = true;
        field = field.member(name);
      }
      field.kind = slot.kind();
      byColumn.put(slot.name(), field);
    }
    deletedAt = root.member(Stamp.DELETED_AT.column());
    describesChanges = shape.properties().containsKey(Stamp.DELETED_AT.column());
    key = design.schema().key().stream().map(root::member).toList();
    required =
        shape.required().stream()
            .filter(shape.properties()::containsKey)
            .map(root::member)
            .toList();
    cells =
        dataset.columns().stream()
            .map(column -> cell(requireNonNull(byColumn.get(column.from().get(0))), column))
            .toArray(Cell[]::new);
  }

  /** Moves on to a record. */
  public void take(Members members) {
    record++;
    demands.clear();
    strays.clear();
    mistyped = null;
    take(root, members);
  }

  /** Returns the columns that have to be added or widened before the record can be written. */
  public Map<List<String>, Kind> demands() {
    return demands;
  }

  /** Returns the record's fields that have a value and are not in the schema. */
  public List<String> strays() {
    return strays;
  }

  public boolean isDeletion() {
    return hasValue(deletedAt) && !deletedAt.text().isEmpty();
  }

  /** Says how the record lacks its key or, if that is wanted, how it breaks its schema. */
  public Optional<String> fault(boolean validate) {
    for (Field field : key) {
      if (!hasValue(field)) {
        return Optional.of("has no value for '" + field.name() + "', which is part of its key");
      }
    }
    if (!validate) {
      return Optional.empty();
    }
    for (Field field : required) {
      if (field.record != record && !isDeletion()) {
        return Optional.of("lacks '" + field.name() + "', which its schema requires");
      }
    }
    return Optional.ofNullable(mistyped)
        .map(
            field ->
                "has %s in '%s', whose schema allows only %s"
                    .formatted(
                        Excerpt.of(field.text()),
                        field.name(),
                        field.shape.types().toString().toLowerCase(Locale.ROOT)));
  }

  /**
   * Writes the record as a row. A field that it leaves out is NULL, but in a change from a log it
   * keeps its value.
   */
  public void write(RawRowWriter out, Stamps stamps) {
    if (cells.length > NARROW_COLUMNS && storedBytes() > PAGE_BYTES_FOR_VALUES) {
      reject(
          out,
          RejectCode.TOO_LARGE,
          "The row has too many values for a page of Postgres; have the tap select fewer fields");
      return;
    }
    boolean partial = describesChanges || isDeletion();
    for (Cell cell : cells) {
      Field field = cell.field;
      if (cell.stamp != null
          && (!hasValue(field)
              || cell.stamp == Stamp.TABLE_VERSION
              || (cell.stamp == Stamp.DELETED_AT && !isDeletion()))) {
        String value = stamps.value(cell.stamp);
        if (value == null) {
          out.nothing();
        } else {
          out.text(value);
        }
      } else if (field.record == record) {
        writer.write(field.holder, field.place, cell.kind, out);
      } else if (partial && cell.top.record != record) {
        out.absent();
      } else if (cell.fallback != null) {
        writer.write(cell.fallback, 0, cell.kind, out);
      } else {
        out.nothing();
      }
    }
    out.end();
  }

  /** Has the record kept among the rejected rows, without the fields that are excluded. */
  public void reject(RawRowWriter out, RejectCode code, String reason) {
    StringJoiner json = new StringJoiner(", ", "{", "}");
    for (Cell cell : cells) {
      if (cell.field.record == record) {
        json.add(
            TextNode.valueOf(cell.field.name()) + ": " + cell.field.holder.json(cell.field.place));
      }
    }
    out.endUnreadable(code, reason, json.toString());
  }

  private void take(Field parent, Members members) {
    for (int i = 0; i < members.size(); i++) {
      String name = members.name(i);
      JsonToken token = members.token(i);
      Field field = parent.members.get(name);
      if (field == null && !parent.shape.properties().containsKey(name)) {
        if (token != JsonToken.VALUE_NULL) {
          strays.add(String.join(".", Designer.append(parent.path, name)));
        }
        continue;
      }
      field = field != null ? field : parent.member(name);
      field.holder = members;
      field.place = i;
      field.record = record;
      if (token == JsonToken.START_OBJECT
          && (field.flattened || (field.kind == null && field.shape.hasFields()))) {
        take(field, field.inner.read(field.text()));
      } else if (token != JsonToken.VALUE_NULL) {
        check(field);
      }
    }
  }

  private void check(Field field) {
    if (!field.isAllowed()) {
      mistyped = field;
    }
    Kind demand = field.demand();
    if (demand != null) {
      demands.put(
          field.path,
          field.kind == null && field.equals(deletedAt) ? Stamp.DELETED_AT.kind(flavor) : demand);
    }
  }

  private boolean hasValue(Field field) {
    return field.record == record && field.token() != JsonToken.VALUE_NULL;
  }

  /** Estimates the row in Postgres, which moves long values out of it. */
  private int storedBytes() {
    int bytes = 0;
    for (Cell cell : cells) {
      if (hasValue(cell.field)) {
        int length = cell.field.text().getBytes(UTF_8).length;
        bytes +=
            switch (cell.kind) {
              case BOOLEAN -> 1;
              case TEXT -> Math.min(length + 1, POINTER_BYTES);
              case NUMERIC -> Math.min(length / 2 + 7, POINTER_BYTES);
              case JSONB, BYTEA, UUID -> POINTER_BYTES;
              default -> 12;
            };
      }
    }
    return bytes;
  }

  private Cell cell(Field field, Column column) {
    Stamp stamp =
        Arrays.stream(Stamp.values())
            .filter(known -> known.path().equals(field.path) && !key.contains(field))
            .findFirst()
            .orElse(null);
    Members fallback =
        field
            .shape
            .fallback()
            .filter(json -> flavor == Flavor.DATAMILL)
            .map(json -> new Members().read("{\"\": " + json + "}"))
            .orElse(null);
    return new Cell(field, root.member(field.path.get(0)), column.type().kind(), stamp, fallback);
  }
}
