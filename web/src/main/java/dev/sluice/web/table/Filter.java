package dev.sluice.web.table;

import dev.sluice.web.table.Relation.Field;

/** A condition on one column. */
public record Filter(Field field, Test test, String value) {
  /** How a column is compared. */
  public enum Test {
    IS("is"),
    CONTAINS("contains"),
    FROM("is at least"),
    TO("is at most"),
    EMPTY("is empty");

    private final String label;

    Test(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** Adds the condition to a statement that ends in a WHERE clause. */
  Sql addTo(Sql sql) {
    String column = " AND t." + field.sql();
    String typed = " ?::" + field.type();
    return switch (test) {
      case IS -> sql.plus(column + " =" + typed, value);
      case FROM -> sql.plus(column + " >=" + typed, value);
      case TO -> sql.plus(column + " <=" + typed, value);
      case CONTAINS ->
          sql.plus(column + "::text ILIKE ?", "%" + value.replaceAll("[\\\\%_]", "\\\\$0") + "%");
      case EMPTY -> sql.plus(" AND coalesce(t." + field.sql() + "::text, '') = ''");
    };
  }
}
