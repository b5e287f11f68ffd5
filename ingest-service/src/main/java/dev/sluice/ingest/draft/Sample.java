package dev.sluice.ingest.draft;

import dev.sluice.ingest.format.Survey;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.FilePattern;
import dev.sluice.schemas.project.Period;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A sample file.
 *
 * @param path as the project names it
 */
record Sample(Origin origin, String path, Survey survey) {
  private static final String YEAR = "(?<!\\d)(?:19|20)\\d\\d";
  private static final String END = "(?!\\d|[-_]\\d)";

  /** A way to write a period in a name, with the placeholder that reads it. */
  private enum Stamp {
    PLAIN("{period}", "(?:-(?:[QHMW]\\d\\d?|\\d\\d(?:-\\d\\d)?))?"),
    MONTH("{period:YYYYMM}", "\\d{2}"),
    DAY("{period:YYYYMMDD}", "\\d{4}"),
    SPACED_MONTH("{period:YYYY_MM}", "_\\d\\d"),
    SPACED_DAY("{period:YYYY_MM_DD}", "_\\d\\d_\\d\\d");

    final String placeholder;
    final Pattern shape;

    Stamp(String placeholder, String afterYear) {
      this.placeholder = placeholder;
      shape = Pattern.compile(YEAR + afterYear + END);
    }
  }

  private record Dating(String text, String placeholder, String period) {}

  /** Returns the period in the file's name. */
  Optional<String> period() {
    return dating().map(Dating::period);
  }

  /** Returns the path with a placeholder for its period. */
  String pattern() {
    int name = path.lastIndexOf('/') + 1;
    return dating()
        .map(
            dating ->
                path.substring(0, name)
                    + path.substring(name).replaceFirst(dating.text, dating.placeholder))
        .orElse(path);
  }

  /**
   * Returns what its dataset might be called: the file's name without extensions and period, or its
   * folder's.
   */
  String subject() {
    String stem =
        origin
            .name()
            .replaceFirst("(\\.[a-zA-Z]\\w*|\\.\\d+)+$", "")
            .replace(dating().map(Dating::text).orElse(""), "");
    String[] steps = origin.location().split("/", -1);
    return stem.matches("(?s).*\\p{L}.*") || steps.length < 2 ? stem : steps[steps.length - 2];
  }

  private Optional<Dating> dating() {
    for (Stamp stamp : Stamp.values()) {
      Matcher found = stamp.shape.matcher(origin.name());
      try {
        if (found.find()) {
          Period period = new FilePattern(stamp.placeholder).period(found.group(), ZoneOffset.UTC);
          return Optional.of(new Dating(found.group(), stamp.placeholder, period.name()));
        }
      } catch (ConfigurationException noPeriod) {
        // The digits mean something else.
      }
    }
    return Optional.empty();
  }
}
