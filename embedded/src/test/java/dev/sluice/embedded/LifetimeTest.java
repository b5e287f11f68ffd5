package dev.sluice.embedded;

import static dev.sluice.embedded.Clients.sql;
import static dev.sluice.embedded.Service.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The rules are the same code for both servers, so the one that starts faster stands for both. */
@Timeout(180)
class LifetimeTest {
  @TempDir static Path project;
  private static Path state;

  @BeforeAll
  static void createDatabase() throws SQLException {
    state = project.resolve("a 'long', \"odd\" $name ".repeat(8)).resolve(".sluice");
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(state)) {
      sql(postgres.url(), "CREATE TABLE kept AS SELECT 'row' AS value");
    }
  }

  @Test
  void outlivesTheFirstCommandAndStopsWithTheLast() throws Exception {
    String url;
    try (Client first = Client.start(POSTGRES, state)) {
      url = first.address();
      try (EmbeddedPostgres second = EmbeddedPostgres.join(state)) {
        String started = sql(url, "SELECT pg_postmaster_start_time()");
        first.leave();

        assertThat(sql(second.url(), "SELECT pg_postmaster_start_time()")).isEqualTo(started);
        assertThat(EmbeddedPostgres.running(state)).contains(url);
      }
    }
    assertStopped(url);
  }

  @Test
  void countsEachHoldOfOneProcessOnce() throws Exception {
    String url;
    try (EmbeddedPostgres first = EmbeddedPostgres.join(state)) {
      url = first.url();
      EmbeddedPostgres second = EmbeddedPostgres.join(state.resolve("../.sluice"));
      second.close();
      second.close();

      assertThat(sql(url, "TABLE kept")).isEqualTo("row");
    }
    assertStopped(url);
  }

  @Test
  void commandsThatComeAndGoTogetherShareOneServer() throws Exception {
    try (Client one = Client.start(POSTGRES, state);
        Client other = Client.start(POSTGRES, state)) {
      String url = one.address();
      assertThat(other.address()).isEqualTo(url);

      Future<?> left = CompletableFuture.runAsync(() -> assertDoesNotThrow(one::leave));
      other.leave();
      left.get();

      assertStopped(url);
    }
  }

  @Test
  void stopsByItselfWhenTheLastCommandIsKilled() throws Exception {
    try (Client client = Client.start(POSTGRES, state)) {
      String url = client.address();
      client.kill();

      await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> assertStopped(url));
    }
  }

  @Test
  void canBeJoinedWhileItIsStopping() throws Exception {
    try (Client client = Client.start(POSTGRES, state)) {
      client.address();
      client.kill();
      while (EmbeddedPostgres.running(state).isPresent()) {
        Thread.onSpinWait();
      }
    }
    assertServes();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void survivesASignalToTheFirstCommandsProcessGroup() throws Exception {
    try (Client first = Client.start(POSTGRES, state, List.of("setsid"))) {
      first.address();
      try (EmbeddedPostgres second = EmbeddedPostgres.join(state)) {
        // A terminal sends INT, but a build that runs in the background ignores that one.
        String group = "-" + first.handle().pid();
        assertThat(new ProcessBuilder("sh", "-c", "kill -TERM " + group).start().waitFor())
            .isZero();
        first.handle().onExit().join();

        assertThat(sql(second.url(), "TABLE kept")).isEqualTo("row");
      }
    }
  }

  @Test
  void startsAgainOnItsPortAfterEverythingWasKilled() throws Exception {
    String url;
    try (Client client = Client.start(POSTGRES, state)) {
      url = client.address();
      sql(url, "CREATE TABLE acknowledged AS SELECT 7");
      client.servers().forEach(ProcessHandle::destroyForcibly);
      client.kill();
    }
    await().until(() -> EmbeddedPostgres.running(state).isEmpty());

    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(state)) {
      assertThat(postgres.url()).isEqualTo(url);
      assertThat(sql(url, "TABLE acknowledged")).isEqualTo("7");
    }
  }

  @Test
  void replacesAPostmasterThatLostItsKeeper() throws Exception {
    try (Client client = Client.start(POSTGRES, state)) {
      client.address();
      // The shell goes first, or it would stop Postgres when the keeper dies.
      postmaster()
          .children()
          .filter(child -> child.info().command().orElse("").endsWith("sh"))
          .forEach(ProcessHandle::destroyForcibly);
      client.handle().children().forEach(ProcessHandle::destroyForcibly);
      client.kill();
      await().until(() -> EmbeddedPostgres.running(state).isEmpty());
      ProcessHandle orphan = postmaster();

      try (EmbeddedPostgres postgres = EmbeddedPostgres.join(state)) {
        assertThat(sql(postgres.url(), "TABLE kept")).isEqualTo("row");
        assertThat(postmaster()).isNotEqualTo(orphan);
      }
    }
  }

  @Test
  void ignoresAPidFileWhoseNumberNowBelongsToAnotherProgram() throws Exception {
    Process bystander = new ProcessBuilder("sleep", "600").start();
    try {
      Files.writeString(pidFile(), bystander.pid() + "\n");

      assertServes();
      assertThat(bystander.isAlive()).isTrue();
    } finally {
      bystander.destroy();
    }
  }

  @Test
  void aCopyOfARunningProjectGetsAServerOfItsOwn(@TempDir Path elsewhere) throws Exception {
    try (Client client = Client.start(POSTGRES, state)) {
      String original = client.address();
      Path copy = elsewhere.resolve(".sluice");
      new ProcessBuilder("cp", "-R", state.toString(), copy.toString()).start().waitFor();
      assertThat(EmbeddedPostgres.running(copy)).isEmpty();

      try (EmbeddedPostgres postgres = EmbeddedPostgres.join(copy)) {
        sql(postgres.url(), "UPDATE kept SET value = 'copy'");
      }

      assertThat(sql(original, "TABLE kept")).isEqualTo("row");
    }
  }

  private static Path pidFile() {
    return state.resolve("postgres/data/postmaster.pid");
  }

  private static ProcessHandle postmaster() throws IOException {
    return ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile()).get(0))).orElseThrow();
  }

  private static void assertServes() throws SQLException {
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(state)) {
      assertThat(sql(postgres.url(), "TABLE kept")).isEqualTo("row");
    }
  }

  private static void assertStopped(String url) {
    assertThat(pidFile()).doesNotExist();
    assertThat(Loopback.accepts(Loopback.portOf(url).orElseThrow())).isFalse();
    assertThat(EmbeddedPostgres.running(state)).isEmpty();
  }
}
