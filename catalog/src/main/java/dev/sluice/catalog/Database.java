package dev.sluice.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.UnreachableException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** A project's place in Postgres. */
public final class Database {
  private static final String SCHEME = "postgres(ql)?://.*";

  private static final Pattern OPTIONS = Pattern.compile("\\?\\w+=");

  /** The driver logs a URL that it cannot read, password and all. */
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  static {
    DRIVER_LOG.setLevel(Level.OFF);
  }

  private final String url;
  private final Properties properties = new Properties();

  /** Tells {@link Pulse} which connections belong together, so no address may override it. */
  private final String applicationName =
      "sluice " + Long.toHexString(ThreadLocalRandom.current().nextLong());

  private final Names names;
  private final ZoneId timeZone;

  /** Takes a {@code postgresql://} or JDBC URL. Nothing is connected yet. */
  public Database(String address, String project, ZoneId timeZone) {
    this.names = new Names(project);
    this.timeZone = timeZone;

    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("loginTimeout", "15");
    url = address.matches(SCHEME) ? toJdbc(address) : address;
    if (url.matches("[^?]*@.*") || !new Driver().acceptsURL(url)) {
      // The address is left out, since it may hold a password.
      throw new ConfigurationException(
          "Cannot read the address of Postgres: write it as postgresql://user:password@host:port/database");
    }
  }

  private Database(Database base, Map<String, String> settings) {
    url = base.url;
    names = base.names;
    timeZone = base.timeZone;
    properties.putAll(base.properties);
    properties.putAll(settings);
  }

  /** Returns the same place with more of the driver's settings, such as {@code password}. */
  public Database with(Map<String, String> settings) {
    return new Database(this, settings);
  }

  /** Returns all of the driver's settings, with the address as PGHOST, PGPORT and PGDBNAME. */
  public Map<String, String> driverSettings() {
    Properties all = requireNonNull(Driver.parseURL(url, properties));
    return all.stringPropertyNames().stream().collect(toMap(key -> key, all::getProperty));
  }

  public Names names() {
    return names;
  }

  /** Returns the address without its password or options. */
  public String address() {
    String user = properties.getProperty("user");
    String place = url.replaceFirst("^jdbc:postgresql:(//)?", "").replaceFirst("\\?.*", "");
    return "postgresql://" + (user == null ? "" : user + "@") + place;
  }

  /** Opens a session in the project's time zone, with the project's schema on its search path. */
  public Session connect() {
    Session session;
    try {
      session = new Session(requireNonNull(new Driver().connect(url, properties)), this);
    } catch (SQLException e) {
      throw new UnreachableException(
          "Cannot connect to Postgres at %s: %s".formatted(address(), e.getMessage()), e);
    }
    // Compiling a query anew for every batch takes longer than it saves, so JIT is off.
    session.query(
        """
        SELECT set_config('search_path', ? || ', ' || current_setting('search_path'), false),
               set_config('TimeZone', ?, false),
               set_config('application_name', ?, false),
               set_config('jit', 'off', false),
               set_config('IntervalStyle', 'postgres', false),
               set_config('lc_monetary', 'C', false),
               set_config('default_transaction_isolation', 'read committed', false)""",
        row -> true,
        Names.quote(names.project()),
        postgresZone(timeZone),
        applicationName);
    return session;
  }

  /** Returns the way to the same sessions, for libraries. */
  @SuppressWarnings("serial")
  public DataSource dataSource() {
    return new PGSimpleDataSource() {
      @Override
      public Connection getConnection() {
        return connect().call(connection -> connection);
      }
    };
  }

  /** Spells a zone for Postgres, which counts a bare offset westwards, as POSIX does. */
  public static String postgresZone(ZoneId timeZone) {
    if (timeZone.normalized() instanceof ZoneOffset offset) {
      return offset.getTotalSeconds() == 0
          ? "UTC"
          : "<" + offset + ">" + ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds());
    }
    return timeZone.getId();
  }

  /** The driver takes the user and password as properties only, not in front of the host. */
  private String toJdbc(String address) {
    String rest = address.substring(address.indexOf("//") + 2);
    // People leave an @ or a ? in a password unescaped, and an @ in an option too.
    Matcher options = OPTIONS.matcher(rest);
    int at = rest.lastIndexOf('@', options.find() ? options.start() : rest.length());
    if (at >= 0) {
      String[] login = rest.substring(0, at).split(":", 2);
      properties.setProperty("user", decode(login[0]));
      if (login.length == 2) {
        properties.setProperty("password", decode(login[1]));
      }
    }
    String place = rest.substring(at + 1);
    return "jdbc:postgresql://"
        + (place.matches("[^?]*/.*") ? place : place.replaceFirst("\\?|$", "/$0"));
  }

  private static String decode(String text) {
    return URLDecoder.decode(
        text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
