package dev.sluice.schemas.project;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;

/**
 * The stored shape of a dataset at one revision.
 *
 * <p>A field's id is its position. Fields are only ever added at the end, so a row of an earlier
 * revision is a prefix of a row of a later one.
 *
 * @param key the ids of the key's fields; empty if there is none
 * @param source the source that the dataset mirrors. Its rows count in the order of that source's
 *     log
 */
public record Definition(
    String dataset,
    int revision,
    Mode mode,
    List<Field> fields,
    List<Integer> key,
    Optional<String> source) {

  /** A dataset that mirrors no source. */
  public Definition(
      String dataset, int revision, Mode mode, List<Field> fields, List<Integer> key) {
    this(dataset, revision, mode, fields, key, Optional.empty());
  }

  /**
   * A column of the dataset's tables.
   *
   * @param listed false once the project no longer lists it: it stays, and deliveries leave it
   *     alone
   * @param tracked whether a change of its value opens a version
   * @param postgis whether a geometry is stored as PostGIS's type and not as {@code bytea}
   */
  public record Field(
      String name, ColumnType type, boolean listed, boolean tracked, boolean postgis) {}

  /** Returns the first revision of a dataset. */
  public static Definition first(Dataset dataset, boolean postgis) {
    List<String> names = dataset.columns().stream().map(Column::name).toList();
    return new Definition(
        dataset.name(),
        1,
        dataset.mode(),
        dataset.columns().stream().map(column -> field(column, postgis)).toList(),
        dataset.key().stream().map(names::indexOf).toList(),
        dataset.source());
  }

  static Field field(Column column, boolean postgis) {
    boolean geometry = column.type().kind() == ColumnType.Kind.GEOMETRY;
    return new Field(column.name(), column.type(), true, column.track(), postgis && geometry);
  }

  /** Tells whether columns are the listed fields, and not those of another revision. */
  public boolean lists(List<Column> columns) {
    return fields.stream()
        .filter(Field::listed)
        .map(Field::name)
        .collect(toSet())
        .equals(columns.stream().map(Column::name).collect(toSet()));
  }

  public boolean keyed() {
    return !key.isEmpty();
  }

  public List<Field> keyFields() {
    return key.stream().map(fields::get).toList();
  }
}
