package dev.sluice.cli.fault;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Pauses and wakes processes that a test has started. */
public final class Signals {
  private Signals() {}

  public static void pause(List<ProcessHandle> processes) {
    send("-STOP", processes);
  }

  public static void wake(List<ProcessHandle> processes) {
    send("-CONT", processes);
  }

  /** Has JVMs print their threads. */
  public static void dumpThreads(List<ProcessHandle> processes) {
    send("-QUIT", processes);
  }

  private static void send(String signal, List<ProcessHandle> processes) {
    String ids =
        processes.stream()
            .filter(ProcessHandle::isAlive)
            .map(process -> " " + process.pid())
            .collect(joining());
    try {
      new ProcessBuilder("sh", "-c", "kill " + signal + ids).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
