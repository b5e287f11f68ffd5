package dev.sluice.cli.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cli.TestProject;
import dev.sluice.cli.correction.Operation;
import dev.sluice.embedded.EmbeddedKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Sends SIGKILL to a process that the test has started, or that one of those has. */
enum Kill implements Fault {
  /** The command, which also runs the mart builder. */
  COMMAND {
    @Override
    public Attempt start(Operation operation) {
      Process command = spawn(operation);
      return new Attempt(command.onExit().thenApply(Process::exitValue), () -> kill(command));
    }
  },

  /** A {@code serve} that runs the mart builder for the command, which then has to take over. */
  SERVE {
    @Override
    public Attempt start(Operation operation) {
      TestProject project = operation.project();
      long before = servings(project);
      Process serve = project.spawn("serve", "--listen", "127.0.0.1:0");
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> !serve.isAlive() || servings(project) > before);
      assertThat(serve.isAlive()).as("serve is up").isTrue();
      return new Attempt(
          inThisProcess(operation).whenComplete((code, failure) -> kill(serve)), () -> kill(serve));
    }
  },

  /** The project's embedded broker. */
  BROKER {
    @Override
    public Attempt start(Operation operation) {
      return killingServer(operation, "kafka");
    }
  },

  /** The project's embedded Postgres, with its backends and its keeper. */
  POSTGRES {
    @Override
    public Attempt start(Operation operation) {
      return killingServer(operation, "postgres");
    }
  };

  private static final int KILLED = 128 + 9;

  private static Attempt killingServer(Operation operation, String server) {
    Path state = operation.project().directory.resolve(".sluice");
    Path home = state.resolve(server);
    // The strike before may have come so late that no command has started the server again.
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> !Keepers.processes(home).isEmpty() && EmbeddedKafka.running(state).isPresent());
    return new Attempt(
        inThisProcess(operation),
        () -> {
          List<ProcessHandle> processes = Keepers.processes(home);
          processes.forEach(ProcessHandle::destroyForcibly);
          return !processes.isEmpty();
        });
  }

  private static Process spawn(Operation operation) {
    return operation.project().spawn(operation.arguments().toArray(String[]::new));
  }

  private static CompletableFuture<Integer> inThisProcess(Operation operation) {
    return CompletableFuture.supplyAsync(
        () -> operation.attempt().exitCode(), task -> new Thread(task).start());
  }

  private static boolean kill(Process process) {
    return process.isAlive() && process.destroyForcibly().onExit().join().exitValue() == KILLED;
  }

  private static long servings(TestProject project) {
    Path log = project.directory.resolve("process.log");
    try {
      return Files.exists(log)
          ? Files.readAllLines(log).stream().filter(line -> line.startsWith("Serving on")).count()
          : 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
