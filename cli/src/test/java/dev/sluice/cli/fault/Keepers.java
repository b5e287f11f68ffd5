package dev.sluice.cli.fault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the embedded servers that this JVM has started. */
public final class Keepers {
  private Keepers() {}

  /** Returns the keeper of a server's folder, and then all processes below it. */
  public static List<ProcessHandle> processes(Path home) {
    // Long command lines are cut short, so a keeper is known by its working directory.
    return ProcessHandle.current()
        .children()
        .filter(child -> workingDirectory(child).equals(home.toString()))
        .flatMap(keeper -> Stream.concat(Stream.of(keeper), keeper.descendants()))
        .toList();
  }

  private static String workingDirectory(ProcessHandle process) {
    try {
      return Files.readSymbolicLink(Path.of("/proc", Long.toString(process.pid()), "cwd"))
          .toString();
    } catch (IOException gone) {
      return "";
    }
  }
}
