package dev.sluice.schemas.project;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * Which statistics a delivery gets.
 *
 * @param columns the names of the columns that are measured
 * @param maxCategories a column with at most so many distinct values gets their frequencies
 */
public record StatisticsSettings(List<String> columns, int maxCategories) {
  public static final int DEFAULT_CATEGORIES = 50;
  public static final int MAX_CATEGORIES = 1000;
  public static final StatisticsSettings NONE =
      new StatisticsSettings(List.of(), DEFAULT_CATEGORIES);

  /** Returns the default for a dataset: all of its columns. */
  public static StatisticsSettings of(Collection<Column> columns) {
    return new StatisticsSettings(columns.stream().map(Column::name).toList(), DEFAULT_CATEGORIES);
  }

  /** Reads {@code statistics}: a flag, or a map whose column names the function checks. */
  static StatisticsSettings read(
      Setting setting, Collection<Column> columns, Function<Setting, Column> named) {
    if (!setting.isMap()) {
      return setting.flag() ? of(columns) : NONE;
    }
    Section section = new Section(setting, List.of("columns", "max_categories"));
    return new StatisticsSettings(
        of(section
                .find("columns")
                .<Collection<Column>>map(list -> list.items().stream().map(named).toList())
                .orElse(columns))
            .columns(),
        section
            .find("max_categories")
            .map(limit -> (int) limit.number(0, MAX_CATEGORIES))
            .orElse(DEFAULT_CATEGORIES));
  }
}
