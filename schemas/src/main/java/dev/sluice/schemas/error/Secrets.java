package dev.sluice.schemas.error;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hides the environment's secrets, in case that a library, a server or a tap repeats one. */
public final class Secrets {
  private static final Pattern SECRET_NAME = Pattern.compile("(?i)PASSWORD|SECRET|TOKEN|JAAS|KEY$");
  private static final Pattern PASSWORD_WITHIN =
      Pattern.compile("(?i)://[^:/@]*:(.+)@|(?:password|secret)=(?:\"([^\"]+)\"|([^&;\\s]+))");

  /** A shorter one also occurs by chance, and the gaps would give it away. */
  private static final int SHORTEST = 8;

  private final List<String> longestFirst;

  public Secrets(Map<String, String> environment) {
    longestFirst =
        environment.entrySet().stream()
            .flatMap(
                variable ->
                    Stream.concat(
                        Stream.of(variable.getValue().strip())
                            .filter(whole -> SECRET_NAME.matcher(variable.getKey()).find()),
                        PASSWORD_WITHIN
                            .matcher(variable.getValue())
                            .results()
                            .flatMap(Secrets::groups)))
            .filter(secret -> secret.length() >= SHORTEST)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  public String hide(String text) {
    String hidden = text;
    for (String secret : longestFirst) {
      hidden = hidden.replace(secret, "***");
    }
    return hidden;
  }

  private static Stream<String> groups(MatchResult match) {
    return IntStream.rangeClosed(1, match.groupCount())
        .mapToObj(match::group)
        .filter(Objects::nonNull);
  }
}
