package dev.sluice.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** What Linux has counted for a process. Unlike wall time, it holds on a busy machine. */
record Usage(ProcessHandle process) {
  private static final double TICKS_PER_SECOND = 100;

  /** Includes the processes below it, those that have ended too. */
  double cpuSeconds() {
    return Stream.concat(Stream.of(process), process.descendants()).mapToLong(Usage::ticks).sum()
        / TICKS_PER_SECOND;
  }

  long bytesWritten() throws IOException {
    return Files.readAllLines(file(process, "io")).stream()
        .filter(line -> line.startsWith("write_bytes: "))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static long ticks(ProcessHandle process) {
    try {
      String stat = Files.readString(file(process, "stat"));
      // After the name: utime, stime, cutime and cstime are the 12th to the 15th field.
      return Arrays.stream(stat.substring(stat.lastIndexOf(')') + 2).split(" "), 11, 15)
          .mapToLong(Long::parseLong)
          .sum();
    } catch (IOException justEnded) {
      return 0;
    }
  }

  private static Path file(ProcessHandle process, String name) {
    return Path.of("/proc", Long.toString(process.pid()), name);
  }
}
