package dev.sluice.web;

import dev.sluice.schemas.error.ConfigurationException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a service listens. */
public record Listen(String host, int port) {
  private static final Pattern FORM = Pattern.compile("(.+):(\\d{1,5})");
  private static final int MAX_PORT = 65_535;

  /** Reads {@code HOST:PORT}, and refuses to go beyond loopback without a token. */
  public static Listen parse(String text, Optional<String> token) {
    Matcher form = FORM.matcher(text);
    if (!form.matches() || Integer.parseInt(form.group(2)) > MAX_PORT) {
      throw new ConfigurationException(
          "Cannot listen on '" + text + "': write it as HOST:PORT, such as 127.0.0.1:8080");
    }
    try {
      if (!InetAddress.getByName(form.group(1)).isLoopbackAddress()
          && token.filter(given -> !given.isBlank()).isEmpty()) {
        throw new ConfigurationException(
            "Cannot listen on "
                + text
                + " without a token: other machines can reach it. Set SLUICE_TOKEN");
      }
    } catch (UnknownHostException e) {
      throw new ConfigurationException("Cannot listen on " + text + ": the host is unknown", e);
    }
    return new Listen(form.group(1), Integer.parseInt(form.group(2)));
  }
}
