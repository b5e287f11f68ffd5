package dev.sluice.ingest.singer.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A database as a config file names it.
 *
 * @param options the driver's settings, with the user and the password
 */
public record Login(String host, int port, String database, Map<String, String> options) {
  /** Reads the keys {@code host}, {@code port} and {@code password}, after a prefix. */
  public static Login read(Config config, String prefix, String userKey, String database) {
    return new Login(
            config.text(prefix + "host").orElse("localhost"),
            config.number(prefix + "port", 5432),
            database,
            Map.of())
        .with("user", config.text(userKey))
        .with("password", config.text(prefix + "password"));
  }

  public Login with(String option, Optional<String> value) {
    Map<String, String> more = new TreeMap<>(options);
    value.ifPresent(given -> more.put(option, given));
    return new Login(host, port, database, more);
  }

  /** Reads the key {@code ssl}, which demands encryption. */
  public Login withSsl(Config config) {
    return with("sslmode", config.flag("ssl", false) ? Optional.of("require") : Optional.empty());
  }

  public Login to(String otherDatabase) {
    return new Login(host, port, otherDatabase, options);
  }

  /** Returns the JDBC URL, which holds the password. */
  public String url() {
    return "jdbc:postgresql://%s:%d/%s?%s"
        .formatted(
            host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host,
            port,
            URLEncoder.encode(database, UTF_8),
            options.entrySet().stream()
                .map(option -> option.getKey() + "=" + URLEncoder.encode(option.getValue(), UTF_8))
                .collect(joining("&")));
  }

  @Override
  public String toString() {
    return host + ":" + port + "/" + database;
  }
}
