package dev.sluice.ingest.draft;

import dev.sluice.ingest.format.Survey;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.Periods;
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
  private static final Pattern PERIOD =
      Pattern.compile("(?<!\\d)(19|20)\\d\\d(-([QHMW]\\d\\d?|\\d\\d(-\\d\\d)?))?(?![\\d]|[-_]\\d)");

  /** Returns the period in the file's name. */
  Optional<String> period() {
    Matcher period = PERIOD.matcher(origin.name());
    try {
      return period.find()
          ? Optional.of(Periods.parse(period.group(), ZoneOffset.UTC).name())
          : Optional.empty();
    } catch (ConfigurationException noPeriod) {
      return Optional.empty();
    }
  }

  /** Returns the path with a placeholder for its period. */
  String pattern() {
    int name = path.lastIndexOf('/') + 1;
    return period()
        .map(period -> path.substring(0, name) + path.substring(name).replace(period, "{period}"))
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
            .replace(period().orElse(""), "");
    String[] steps = origin.location().split("/", -1);
    return stem.matches("(?s).*\\p{L}.*") || steps.length < 2 ? stem : steps[steps.length - 2];
  }
}
