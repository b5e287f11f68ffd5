package dev.sluice.cli.log;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Decides what is logged, and writes it. */
public final class Log {
  private static final String OWN_LOGGERS = "dev.sluice";

  private final PrintWriter err;
  private final boolean json;
  private final Optional<Level> chosen;
  private final Secrets secrets;

  /** One line of a JSON log. */
  record Line(
      String time,
      String level,
      String logger,
      String thread,
      String message,
      @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> exception) {}

  /** Reads {@code SLUICE_LOG_FORMAT} and {@code SLUICE_LOG_LEVEL}. */
  public Log(PrintWriter err, Map<String, String> environment, boolean debug) {
    this.err = err;
    json = choice(environment, "SLUICE_LOG_FORMAT", "text", "json").equals(Optional.of("json"));
    chosen =
        debug
            ? Optional.of(Level.DEBUG)
            : choice(environment, "SLUICE_LOG_LEVEL", "debug", "info", "warn", "error")
                .map(level -> Level.valueOf(level.toUpperCase(Locale.ROOT)));
    secrets = new Secrets(environment);
  }

  /** Makes this the log of the process. It must come before the first logger is made. */
  public void install() {
    LogProvider.log = this;
    System.setProperty("slf4j.provider", LogProvider.class.getName());
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    // The Postgres driver logs there what it cannot parse of an address, which may be a password.
    LogManager.getLogManager().reset();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) ->
            write(Level.ERROR, OWN_LOGGERS, thread.getName() + " failed", failure));
  }

  /**
   * Returns where a command's notes and errors go, which in a JSON log are lines like any other.
   */
  public PrintWriter notes() {
    return json ? new PrintWriter(new Notes(), true) : err;
  }

  public boolean isJson() {
    return json;
  }

  boolean shows(Level level, String logger) {
    if (logger.startsWith(OWN_LOGGERS)) {
      return level.compareTo(chosen.orElse(Level.WARN)) <= 0;
    }
    // The libraries log what they retry, too. What they give up on reaches the user as an error.
    // Their debug lines hold rows.
    return chosen.filter(least -> level.compareTo(least) < 0 || level == Level.ERROR).isPresent();
  }

  void write(Level level, String logger, String message, @Nullable Throwable failure) {
    String time = Instant.now().toString();
    String thread = Thread.currentThread().getName();
    String text = secrets.hide(message);
    Optional<String> trace = Optional.ofNullable(failure).map(Log::trace).map(secrets::hide);
    if (json) {
      err.println(Json.write(new Line(time, level.name(), logger, thread, text, trace)));
    } else {
      String start =
          chosen.isEmpty()
              ? level.name()
              : "%s [%s] %s %s -".formatted(time, thread, level, logger);
      err.println(start + " " + text + trace.map(lines -> "\n" + lines).orElse(""));
    }
  }

  private static String trace(Throwable failure) {
    StringWriter lines = new StringWriter();
    failure.printStackTrace(new PrintWriter(lines));
    return lines.toString().stripTrailing();
  }

  private static Optional<String> choice(
      Map<String, String> environment, String variable, String... choices) {
    String value = environment.getOrDefault(variable, "").strip().toLowerCase(Locale.ROOT);
    if (!value.isEmpty() && !List.of(choices).contains(value)) {
      throw new ConfigurationException(
          "%s: Cannot use '%s': write one of %s"
              .formatted(variable, value, String.join(", ", choices)));
    }
    return Optional.of(value).filter(given -> !given.isEmpty());
  }

  /** Logs what has been printed whenever it is flushed, so a note of several lines stays whole. */
  private final class Notes extends Writer {
    private final StringBuilder note = new StringBuilder();

    @Override
    public void write(char[] text, int start, int length) {
      note.append(text, start, length);
    }

    @Override
    public void flush() {
      String text = note.toString().stripTrailing();
      note.setLength(0);
      if (!text.isEmpty()) {
        Log.this.write(
            text.startsWith("sluice: ") ? Level.ERROR : Level.INFO, OWN_LOGGERS, text, null);
      }
    }

    @Override
    public void close() {
      flush();
    }
  }
}
