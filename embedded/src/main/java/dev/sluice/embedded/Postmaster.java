package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What can be told of Postgres's processes from their data directory. */
final class Postmaster {
  private static final String PID_FILE = "postmaster.pid";
  private static final int STATUS_LINE = 7;

  private Postmaster() {}

  static boolean isReady(Path data) throws IOException {
    List<String> lines = pidFile(data);
    return lines.size() > STATUS_LINE && lines.get(STATUS_LINE).strip().equals("ready");
  }

  /**
   * Ends what an earlier keeper left running, and deletes the pid file. That file alone is never
   * trusted: its number may be another program's by now, or the server's of a copied project.
   */
  static void clearRemains(Path data) throws IOException {
    if (!Files.exists(data.resolve(PID_FILE))) {
      return;
    }
    Poll.until(
        "the processes of an earlier Postgres to end",
        () -> {
          List<ProcessHandle> remains =
              ProcessHandle.allProcesses().filter(process -> serves(process, data)).toList();
          remains.forEach(ProcessHandle::destroyForcibly);
          return remains.isEmpty();
        });
    Files.deleteIfExists(data.resolve(PID_FILE));
  }

  private static boolean serves(ProcessHandle process, Path data) {
    String commandLine = process.info().commandLine().orElse("");
    if (commandLine.matches("(?s).*/postgres -D " + Pattern.quote(data + " -h ") + ".*")) {
      return true;
    }
    // A busy backend outlives its postmaster, and only its working directory tells whose it is.
    try {
      Path proc = Path.of("/proc", Long.toString(process.pid()));
      return Files.readString(proc.resolve("comm")).strip().equals("postgres")
          && Files.isSameFile(proc.resolve("cwd"), data);
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  private static List<String> pidFile(Path data) throws IOException {
    try {
      return new String(Files.readAllBytes(data.resolve(PID_FILE)), UTF_8).lines().toList();
    } catch (NoSuchFileException notYet) {
      return List.of();
    }
  }
}
