package dev.sluice.cli.fault;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Pauses and wakes processes that a test has started. */
final class Signals {
  private Signals() {}

  static void pause(ProcessHandle process) {
    send("-STOP", process);
  }

  static void wake(ProcessHandle process) {
    send("-CONT", process);
  }

  private static void send(String signal, ProcessHandle process) {
    try {
      if (process.isAlive()) {
        new ProcessBuilder("sh", "-c", "kill " + signal + " " + process.pid())
            .start()
            .onExit()
            .join();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
