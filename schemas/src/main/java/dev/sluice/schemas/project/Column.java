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
        new Cleaning(false, cleaning.rename(), cleaning.rewrite(), cleaning.chain()),
        rules);
  }

  /** Returns the column without the rules that only warn. */
  public Column withoutWarnings() {
    Rules strict =
        new Rules(
            rules.alwaysRequired(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            Optional.empty(),
            false);
    return rules.warn()
        ? new Column(name, type, from, format, optional, track, was, cleaning, strict)
        : this;
  }

  /**
   * What happens to a cell before it is given its type.
   *
   * @param rename whole cells and what replaces them
   * @param rewrite regular expressions and their replacements, applied in order
   * @param chain false if a rewrite applies only where it matches the cell as it was before any
   */
  public record Cleaning(
      boolean strip, Map<String, String> rename, Map<String, String> rewrite, boolean chain) {
    public static final Cleaning DEFAULT = new Cleaning(true, Map.of(), Map.of());

    public Cleaning(boolean strip, Map<String, String> rename, Map<String, String> rewrite) {
      this(strip, rename, rewrite, true);
    }
  }

  /**
   * What a value must satisfy. Bounds and values are spelled as values of the column's type.
   *
   * @param warn whether a row that breaks a rule loads all the same
   * @param alwaysRequired whether a missing value rejects its row even so
   * @param separator divides a cell that may hold several of the values
   */
  public record Rules(
      boolean required,
      Optional<String> min,
      Optional<String> max,
      List<String> values,
      Optional<String> pattern,
      boolean warn,
      boolean alwaysRequired,
      Optional<String> separator) {
    public static final Rules NONE =
        new Rules(false, Optional.empty(), Optional.empty(), List.of(), Optional.empty(), false);

    public Rules(
        boolean required,
        Optional<String> min,
        Optional<String> max,
        List<String> values,
        Optional<String> pattern,
        boolean warn) {
      this(required, min, max, values, pattern, warn, false, Optional.empty());
    }
  }
}
