package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.command.Sluice;
import dev.sluice.cli.log.Log;
import dev.sluice.cli.output.Terminal;
import dev.sluice.schemas.error.ConfigurationException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;

/** The {@code sluice} program. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    Log log;
    try {
      log = new Log(err, System.getenv(), List.of(arguments).contains("--debug"));
    } catch (ConfigurationException e) {
      err.println("sluice: " + e.getMessage());
      System.exit(Sluice.MISUSED);
      return;
    }
    log.install();
    // All that a service prints is its log.
    PrintWriter results =
        log.isJson() && arguments.length > 0 && arguments[0].equals("serve") ? log.notes() : out;
    boolean interactive = Boolean.getBoolean("sluice.terminal") && !log.isJson();
    System.exit(
        Sluice.execute(
            new Terminal(results, log.notes(), interactive), System.getenv(), arguments));
  }
}
