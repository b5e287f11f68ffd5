package dev.sluice.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A Postgres that runs as the keeper's child. */
final class PostgresServer implements Server {
  private static final String USER = "sluice";
  private static final int PASSWORD_BYTES = 24;

  /**
   * Asks for a fast shutdown when standard input ends, as it also does when the keeper is killed.
   * Java itself can only send the signal that waits for every connection to close.
   */
  private static final String STOP_AT_END_OF_INPUT =
      """
      exec 3<&0
      { read -r line <&3; kill -INT $$; } &
      exec "$@" </dev/null 3<&-
      """;

  private final ServerHome home;
  private final Path programs;
  private final PostgresAccount account;
  private @Nullable Process postmaster;

  PostgresServer(ServerHome home) throws IOException, InterruptedException {
    this.home = home;
    this.programs = PostgresBinaries.install(home.directory()).resolve("bin");
    this.account = PostgresAccount.choose(home.directory());
  }

  @Override
  public String start(int port) throws IOException, InterruptedException {
    if (!Files.exists(home.data())) {
      create();
    }
    String password = Files.readString(passwordFile()).strip();
    Postmaster.clearRemains(home.data());
    account.own(home.data());

    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", STOP_AT_END_OF_INPUT, "sh"));
    command.addAll(account.command(programs.resolve("postgres")));
    command.addAll(List.of("-D", home.data().toString(), "-h", Loopback.HOST, "-p", "" + port));
    command.add("--unix_socket_directories=");
    postmaster = launch(command);
    Poll.until("Postgres to start", () -> !isAlive() || Postmaster.isReady(home.data()));
    if (!isAlive()) {
      throw new EmbeddedException("postgres ended with code " + postmaster.exitValue());
    }
    return "postgresql://%s:%s@%s/postgres".formatted(USER, password, Loopback.address(port));
  }

  @Override
  public boolean isAlive() {
    return requireNonNull(postmaster).isAlive();
  }

  @Override
  public void stop() throws IOException, InterruptedException {
    requireNonNull(postmaster).getOutputStream().close();
    // A replication client can hold a shutdown up for ever. Killing costs a recovery, but no data.
    if (!postmaster.waitFor(1, TimeUnit.MINUTES)) {
      Postmaster.clearRemains(home.data());
    }
  }

  private void create() throws IOException, InterruptedException {
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(home.directory(), "draft-*")) {
      for (Path abandoned : drafts) {
        Disk.deleteTree(abandoned);
      }
    }
    byte[] secret = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(secret);
    Disk.write(passwordFile(), HexFormat.of().formatHex(secret) + "\n");

    Path draft = Files.createTempDirectory(home.directory(), "draft-");
    account.own(draft);
    List<String> command = new ArrayList<>(account.command(programs.resolve("initdb")));
    command.addAll(
        List.of(
            "--pgdata=" + draft,
            "--username=" + USER,
            "--pwfile=" + passwordFile(),
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
            "--no-instructions"));
    int exitCode = launch(command).waitFor();
    if (exitCode != 0) {
      throw new EmbeddedException("initdb ended with code " + exitCode);
    }
    Path configuration = draft.resolve("postgresql.conf");
    try (InputStream settings = PostgresServer.class.getResourceAsStream("postgresql.conf")) {
      Files.write(configuration, settings.readAllBytes(), StandardOpenOption.APPEND);
    }
    Disk.sync(configuration);
    Disk.publish(draft, home.data());
  }

  private Path passwordFile() {
    return home.directory().resolve("password");
  }

  private static Process launch(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.INHERIT)
            .redirectError(Redirect.INHERIT);
    // The user's settings are meant for other servers.
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("TZ", "UTC");
    return builder.start();
  }
}
