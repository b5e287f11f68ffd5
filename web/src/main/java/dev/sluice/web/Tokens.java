package dev.sluice.web;

import dev.sluice.schemas.error.ConfigurationException;
import java.util.Map;
import java.util.Optional;

/**
 * The bearer tokens of a service.
 *
 * @param full without it, anybody who can reach the service may do anything
 */
public record Tokens(Optional<String> full, Optional<String> readOnly) {
  public static Tokens from(Map<String, String> environment) {
    Tokens tokens =
        new Tokens(token(environment, "SLUICE_TOKEN"), token(environment, "SLUICE_READ_TOKEN"));
    if (tokens.readOnly.isPresent()
        && (tokens.full.isEmpty() || tokens.full.equals(tokens.readOnly))) {
      throw new ConfigurationException(
          "Cannot use SLUICE_READ_TOKEN alone: set SLUICE_TOKEN too, to another value");
    }
    return tokens;
  }

  /** A file that holds a secret tends to end in a line break, which no header can carry. */
  private static Optional<String> token(Map<String, String> environment, String variable) {
    return Optional.ofNullable(environment.get(variable))
        .map(String::strip)
        .filter(token -> !token.isEmpty());
  }

  @Override
  public String toString() {
    return "Tokens";
  }
}
