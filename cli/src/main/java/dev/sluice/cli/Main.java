package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.command.Sluice;
import dev.sluice.cli.output.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.logging.LogManager;

/** The {@code sluice} program. */
public final class Main {
  private static final String LOGGING = "org.slf4j.simpleLogger.";

  private Main() {}

  public static void main(String[] arguments) {
    boolean debug = List.of(arguments).contains("--debug");
    // The libraries log what they retry, too. What they give up on reaches the user as an error.
    logging("defaultLogLevel", debug ? "info" : "off");
    logging("log.dev.sluice", debug ? "debug" : "warn");
    logging("showDateTime", Boolean.toString(debug));
    logging("showThreadName", Boolean.toString(debug));
    logging("showLogName", Boolean.toString(debug));
    // The Postgres driver logs there what it cannot parse of an address, which may be a password.
    LogManager.getLogManager().reset();
    Terminal terminal =
        new Terminal(
            new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
            new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
            Boolean.getBoolean("sluice.terminal"));
    System.exit(Sluice.execute(terminal, System.getenv(), arguments));
  }

  private static void logging(String setting, String value) {
    System.getProperties().putIfAbsent(LOGGING + setting, value);
  }
}
