package dev.sluice.cli.log;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Hands SLF4J's events to the installed {@link Log}. A logging framework would slow every start.
 */
public final class LogProvider implements SLF4JServiceProvider {
  static volatile @Nullable Log log;

  private final IMarkerFactory markers = new BasicMarkerFactory();

  @Override
  public ILoggerFactory getLoggerFactory() {
    return name -> new NamedLogger(requireNonNull(log), name);
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return markers;
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}

  @SuppressWarnings("serial")
  private static final class NamedLogger extends LegacyAbstractLogger {
    private final Log log;
    private final Set<Level> shown = EnumSet.allOf(Level.class);

    NamedLogger(Log log, String name) {
      this.log = log;
      this.name = name;
      shown.removeIf(level -> !log.shows(level, name));
    }

    @Override
    public boolean isTraceEnabled() {
      return false;
    }

    @Override
    public boolean isDebugEnabled() {
      return shown.contains(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
      return shown.contains(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
      return shown.contains(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
      return shown.contains(Level.ERROR);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level, Marker marker, String pattern, Object[] arguments, Throwable failure) {
      log.write(
          level,
          name,
          String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)),
          failure);
    }
  }
}
