package dev.sluice.schemas.project;

import static java.util.stream.Collectors.toMap;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A table or stream as its source describes it, before the project's settings apply.
 *
 * @param origin its full name at the source, such as {@code public.orders} or a topic
 * @param name what its dataset is named after, such as {@code orders}
 * @param key the names of the fields that identify a row; empty if none do
 */
public record Discovery(
    String source, String origin, String name, List<Field> fields, List<String> key) {

  /** A change of a field that is not tracked opens no version. */
  public record Field(String name, ColumnType type, boolean tracked) {
    public Field(String name, ColumnType type) {
      this(name, type, true);
    }
  }

  /** Returns the names that no column can have. */
  public static Set<String> reservedColumns() {
    return NameRules.TAKEN_COLUMNS;
  }

  /** Returns its dataset under exactly its name, where there is no project to add settings. */
  public Dataset dataset() {
    return SourceDatasetSection.read(name, this, Optional.empty(), ZoneOffset.UTC);
  }

  /** Tells whether both describe one table of one source. */
  public boolean sameTable(Discovery other) {
    return source.equals(other.source) && origin.equals(other.origin);
  }

  /**
   * Returns this discovery with its table's known types, where those hold all of today's values.
   */
  public Discovery after(List<Discovery> known) {
    Map<String, ColumnType> before =
        known.stream()
            .filter(this::sameTable)
            .flatMap(earlier -> earlier.fields.stream())
            .collect(toMap(Field::name, Field::type));
    List<Field> kept = new ArrayList<>();
    for (Field field : fields) {
      ColumnType former = before.getOrDefault(field.name, field.type);
      kept.add(
          Widening.keepsValues(field.type, former)
              ? new Field(field.name, former, field.tracked)
              : field);
    }
    return new Discovery(source, origin, name, List.copyOf(kept), key);
  }
}
