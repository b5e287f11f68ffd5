package dev.sluice.schemas.project;

import dev.sluice.schemas.error.ConfigurationException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code file} of a delivery's entry: a fixed folder, and a pattern for the names below it. */
public final class FilePattern {
  private static final Pattern VARIABLE = Pattern.compile("\\*|\\{[^{}]*}");
  private static final Pattern TOKEN = Pattern.compile("\\*\\*+/?|\\*|\\{[^{}]*}|/+|[^*{/]+|\\{");
  private static final Pattern MISTYPED_PERIOD =
      Pattern.compile("\\d{4}.*|[a-zA-Z]?[\\d\\W_]*\\d{4}[\\d\\W_]*");

  /** Hidden files, and the lock files of editors and office programs. */
  private static final String NOT_HIDDEN = "(?![.#]|~\\$)";

  /** The endings of backups, and of files that a transfer renames once they are whole. */
  private static final String UNFINISHED = "~|\\.tmp|\\.part|\\.partial|\\.filepart|\\.crdownload";

  private final String folder;
  private final boolean plain;
  private final Pattern names;

  /** As {@link #names}, with any text in the place of the period. */
  private final Pattern nearMisses;

  private boolean dated;
  private @Nullable PeriodFormat format;

  /** Fails with a {@link ConfigurationException} if the pattern has a wrong placeholder. */
  public FilePattern(String file) {
    Matcher variable = VARIABLE.matcher(file);
    plain = !variable.find();
    folder = file.substring(0, file.lastIndexOf('/', plain ? file.length() : variable.start()) + 1);
    StringBuilder exact = new StringBuilder();
    StringBuilder loose = new StringBuilder();
    boolean nameStart = true;
    for (Matcher tokens = TOKEN.matcher(file.substring(folder.length())); tokens.find(); ) {
      String token = tokens.group();
      String guard = nameStart ? NOT_HIDDEN : "";
      if (token.startsWith("{") && token.endsWith("}")) {
        exact.append("(?<!\\d)").append(placeholder(token)).append("(?!\\d)");
        loose.append(guard).append("(?<period>[^/]+?)");
      } else {
        String regex = regex(token, guard);
        exact.append(regex);
        loose.append(regex);
      }
      nameStart = token.endsWith("/");
    }
    String notBackup = file.matches("(?s).*(" + UNFINISHED + ")") ? "" : "(?<!" + UNFINISHED + ")";
    names = Pattern.compile(exact + notBackup);
    nearMisses = Pattern.compile(loose + notBackup);
  }

  /** Returns the fixed part, which is empty or ends in a slash. */
  public String folder() {
    return folder;
  }

  /** Returns whether this is the path of one file. */
  public boolean plain() {
    return plain;
  }

  /** Returns whether names give their period. */
  public boolean dated() {
    return dated;
  }

  /** Returns whether a file in the given subfolder could match. */
  public boolean reachesInto(String subfolder) {
    return Stream.of(names, nearMisses)
        .map(pattern -> pattern.matcher(subfolder + "/"))
        .anyMatch(matcher -> matcher.matches() || matcher.hitEnd());
  }

  /** Returns whether a path below the folder matches, or would but for a mistyped period. */
  public boolean matches(String name) {
    return matchesExactly(name) || mistypedPeriod(name).isPresent();
  }

  public boolean matchesExactly(String name) {
    return names.matcher(name).matches();
  }

  /**
   * Returns the period in a name that {@link #matches} a {@link #dated} pattern.
   *
   * @throws ConfigurationException if it is mistyped
   */
  public Period period(String name, ZoneId zone) {
    Matcher match = names.matcher(name);
    if (match.matches()) {
      return Periods.parse(format == null ? match.group("period") : format.spell(match), zone);
    }
    throw new ConfigurationException(
        "Cannot read '%s' as the pattern's period".formatted(mistypedPeriod(name).orElse(name)));
  }

  private Optional<String> mistypedPeriod(String name) {
    Matcher match = nearMisses.matcher(name);
    return dated && match.matches()
        ? Optional.of(match.group("period")).filter(MISTYPED_PERIOD.asMatchPredicate())
        : Optional.empty();
  }

  private static String regex(String token, String guard) {
    if (token.startsWith("**")) {
      String folders = "(?:" + NOT_HIDDEN + "[^/]+/)*";
      return token.endsWith("/") ? folders : folders + NOT_HIDDEN + "[^/]*?";
    }
    if (token.equals("*")) {
      return guard + "[^/]*?";
    }
    return token.startsWith("/") ? "/" : Pattern.quote(token);
  }

  private String placeholder(String token) {
    if (dated || !(token.equals("{period}") || token.startsWith("{period:"))) {
      throw new ConfigurationException(
          "Cannot use %s: a pattern takes *, ** and one {period} or {period:FORMAT}"
              .formatted(token));
    }
    dated = true;
    if (token.equals("{period}")) {
      return "(?<period>" + Periods.SHAPE + ")";
    }
    format = new PeriodFormat(token.substring("{period:".length(), token.length() - 1));
    return format.regex();
  }
}
