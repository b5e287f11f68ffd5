package dev.sluice.schemas.project;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One entry under {@code columns}.
 *
 * @param from the fields that may fill it, in order of preference; empty to go by its name
 * @param format a pattern of Postgres's {@code to_date} and {@code to_timestamp}
 * @param optional whether a file may lack it
 * @param track whether a change of its value opens a version
 * @param was its former name
 */
public record Column(
    String name,
    ColumnType type,
    List<String> from,
    Optional<String> format,
    boolean optional,
    boolean track,
    Optional<String> was,
    Cleaning cleaning,
    Rules rules) {

  /** Returns a column with every setting at its default. */
  public static Column of(String name, ColumnType type) {
    return new Column(
        name,
        type,
        List.of(),
        Optional.empty(),
        false,
        true,
        Optional.empty(),
        Cleaning.DEFAULT,
        Rules.NONE);
  }

  /** Returns the column as with {@code strip: false}. */
  public Column unstripped() {
    return new Column(
        name,
        type,
        from,
        format,
        optional,
        track,
        was,
        new Cleaning(false, cleaning.rename(), cleaning.rewrite()),
        rules);
  }

  /**
   * What happens to a cell before it is given its type.
   *
   * @param rename whole cells and what replaces them
   * @param rewrite regular expressions and their replacements, applied in order
   */
  public record Cleaning(boolean strip, Map<String, String> rename, Map<String, String> rewrite) {
    public static final Cleaning DEFAULT = new Cleaning(true, Map.of(), Map.of());
  }

  /**
   * What a value must satisfy. Bounds and values are spelled as values of the column's type.
   *
   * @param warn whether a row that breaks a rule loads all the same
   */
  public record Rules(
      boolean required,
      Optional<String> min,
      Optional<String> max,
      List<String> values,
      Optional<String> pattern,
      boolean warn) {
    public static final Rules NONE =
        new Rules(false, Optional.empty(), Optional.empty(), List.of(), Optional.empty(), false);
  }
}
