package dev.sluice.ingest.dido;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sluice.schemas.error.ConfigurationException;

/** Respells Python's regular expressions for RE2. */
final class PythonRegex {
  private static final java.util.regex.Pattern TOKEN =
      java.util.regex.Pattern.compile("(?s)\\\\.|\\[\\^?]?|\\{,|.");

  private PythonRegex() {}

  /** Fails with a {@link ConfigurationException} for lookaround and backreferences. */
  static String pattern(String python) {
    StringBuilder re2 = new StringBuilder();
    boolean inClass = false;
    for (var tokens = TOKEN.matcher(python); tokens.find(); ) {
      String token = tokens.group();
      re2.append(
          switch (token) {
            case "\\w" -> inClass ? "\\pL\\pN_" : "[\\pL\\pN_]";
            case "\\W" -> inClass ? token : "[^\\pL\\pN_]";
            case "\\Z" -> "\\z";
            case "{," -> inClass ? token : "{0,";
            default -> token;
          });
      inClass = inClass ? !token.matches("[^\\\\]*]") : token.startsWith("[");
    }
    try {
      return Pattern.compile(re2.toString()).pattern();
    } catch (PatternSyntaxException e) {
      throw new ConfigurationException(
          "Cannot use the regular expression '%s': %s. Sluice takes RE2's syntax, which has no lookaround or backreferences"
              .formatted(python, e.getDescription()),
          e);
    }
  }

  /** Returns an expression for whole cells that start with a match. */
  static String atStart(String python) {
    return "(?:" + pattern(python) + ")(?s:.*)";
  }

  static String replacement(String python) {
    return TOKEN
        .matcher(python.replaceAll("\\\\g<(\\d)>", "\\\\$1"))
        .results()
        .map(
            token ->
                switch (token.group()) {
                  case "\\n" -> "\n";
                  case "\\r" -> "\r";
                  case "\\t" -> "\t";
                  default -> token.group();
                })
        .collect(joining());
  }
}
