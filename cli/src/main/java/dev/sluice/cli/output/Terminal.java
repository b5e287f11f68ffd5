package dev.sluice.cli.output;

import java.io.PrintWriter;

/**
 * Where a command prints: results to {@code out}; progress, notes and errors to {@code err}.
 *
 * @param interactive whether a person is watching, and can be asked
 */
public record Terminal(PrintWriter out, PrintWriter err, boolean interactive) {

  public void say(String line) {
    out.println(printable(line));
  }

  public void note(String line) {
    out.flush();
    err.println(printable(line));
  }

  /** Keeps text from files from steering the terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n]]", "\uFFFD");
  }
}
