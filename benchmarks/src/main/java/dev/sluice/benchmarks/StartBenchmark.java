package dev.sluice.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** Times whole commands on a new copy of the example, where start-up is nearly all of the work. */
@Command(name = "start", description = "Times commands on the example, with no server running")
final class StartBenchmark implements Callable<Integer> {
  @ParentCommand @Nullable Benchmark parent;

  private final Map<String, Times> times = new LinkedHashMap<>();

  @Override
  public Integer call() throws Exception {
    Benchmark common = requireNonNull(parent);
    run(common.work, "--help"); // The launcher may have to prepare itself.
    for (int round = 0; round < common.runs; round++) {
      Path project = common.work.resolve("example-" + round);
      copy(common.launcher.resolveSibling("examples/inspections"), project);
      Path draft = Files.createDirectory(common.work.resolve("draft-" + round));
      Files.writeString(draft.resolve("cities.csv"), "id,city\n1,Oslo\n2,Alta\n");

      time("`--help`", project, "--help");
      time("`init`", draft, "init", "cities.csv");
      time("`check DATASET FILE`", draft, "check", "cities", "cities.csv");
      time("The first `run`, which makes its servers", project, "run");
      time("`run` again", project, "run");
      time("`sql`, which starts Postgres", project, "sql", "SELECT 1");
      time("`verify`, which does too", project, "verify");
    }
    System.out.printf("Median and range of %d runs.%n%n| | Time |%n|---|--:|%n", common.runs);
    times.forEach((title, own) -> System.out.printf("| %s | %s |%n", title, own.describe()));
    return CommandLine.ExitCode.OK;
  }

  private void time(String title, Path directory, String... arguments) throws Exception {
    times
        .computeIfAbsent(title, unused -> new Times())
        .add(Stopwatch.time(() -> run(directory, arguments)));
  }

  private void run(Path directory, String... arguments) throws IOException, InterruptedException {
    List<String> line = new ArrayList<>(List.of(requireNonNull(parent).launcher.toString()));
    line.addAll(List.of(arguments));
    Path log = requireNonNull(parent).work.resolve("log");
    ProcessBuilder command =
        new ProcessBuilder(line)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().keySet().removeAll(List.of("SLUICE_KAFKA", "SLUICE_POSTGRES"));
    if (command.start().waitFor() != 0) {
      throw new IllegalStateException("%s failed:%n%s".formatted(line, Files.readString(log)));
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> paths = Files.walk(from)) {
      for (Path path : paths.map(from::relativize).toList()) {
        if (!path.startsWith(".sluice")) {
          Files.copy(from.resolve(path), to.resolve(path));
        }
      }
    }
  }
}
