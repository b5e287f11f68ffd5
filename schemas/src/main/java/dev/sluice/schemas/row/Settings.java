package dev.sluice.schemas.row;

import com.google.re2j.PatternSyntaxException;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.row.type.BadValueException;
import dev.sluice.schemas.row.type.Excerpt;
import java.util.function.Supplier;

/** Words the errors in a column's settings. */
final class Settings {
  private Settings() {}

  /** Returns what a setting compiles to. */
  static <T> T read(Column column, String setting, String value, Supplier<T> compiler) {
    try {
      return compiler.get();
    } catch (IllegalArgumentException | BadValueException e) {
      throw bad(column, setting, value, String.valueOf(e.getMessage()));
    } catch (PatternSyntaxException e) {
      throw bad(
          column, setting, value, "it is no RE2 regular expression (" + e.getDescription() + ")");
    }
  }

  static ConfigurationException bad(Column column, String setting, String value, String reason) {
    return new ConfigurationException(
        "Cannot use %s as '%s' of the %s column '%s': %s"
            .formatted(Excerpt.of(value), setting, column.type(), column.name(), reason));
  }
}
