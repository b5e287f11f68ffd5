package dev.sluice.embedded;

import static dev.sluice.embedded.Clients.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(180)
class EmbeddedPostgresTest {
  @TempDir Path state;

  @ParameterizedTest
  @CsvSource({
    "fsync, on",
    "synchronous_commit, on",
    "full_page_writes, on",
    "wal_level, logical",
    "listen_addresses, 127.0.0.1",
    "unix_socket_directories, ''",
    "server_encoding, UTF8"
  })
  void isDurableAndLocal(String setting, String value) throws SQLException {
    assertThat(sql(TestServices.embeddedPostgresUrl(), "SHOW " + setting)).isEqualTo(value);
  }

  @Test
  void knowsTheCaseOfLettersBeyondAscii() throws SQLException {
    assertThat(sql(TestServices.embeddedPostgresUrl(), "SELECT upper('blåbær')"))
        .isEqualTo("BLÅBÆR");
  }

  @Test
  void isTheVersionThatNamesItsCacheFolder() throws SQLException {
    assertThat(PostgresBinaries.VERSION)
        .startsWith(sql(TestServices.embeddedPostgresUrl(), "SHOW server_version") + ".");
  }

  @Test
  void refusesAWrongPassword() {
    assertThatThrownBy(() -> sql(TestServices.embeddedPostgresUrl().replace("@", "x@"), "SELECT 1"))
        .hasMessageContaining("password authentication failed");
  }

  @Test
  void keepsItsFilesPrivateAndOutOfGit() throws IOException {
    Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(EmbeddedPostgres.exists(state)).isFalse();

    EmbeddedPostgres.join(state).close();

    assertThat(EmbeddedPostgres.exists(state)).isTrue();
    assertThat(mode(state)).isEqualTo("rwx------");
    assertThat(mode(state.resolve("postgres/password"))).isEqualTo("rw-------");
    assertThat(mode(state.resolve("postgres/address"))).isEqualTo("rw-------");
    assertThat(state.resolve(".gitignore")).hasContent("*");
  }

  @Test
  void lookingCreatesNothing() {
    assertThat(EmbeddedPostgres.running(state)).isEmpty();
    assertThat(EmbeddedKafka.running(state)).isEmpty();
    assertThat(state).isEmptyDirectory();
  }

  @Test
  void refusesANewerFormat() throws IOException {
    Files.writeString(state.resolve("format"), "2\n");

    assertThatThrownBy(() -> EmbeddedPostgres.join(state))
        .isInstanceOf(EmbeddedException.class)
        .hasMessageContaining("it has format 2, and this version of Sluice reads format 1");
  }

  @Test
  void saysWhyItCannotStart() throws IOException {
    EmbeddedPostgres.join(state).close();
    Files.writeString(
        state.resolve("postgres/data/postgresql.conf"),
        "work_mem = lots\n",
        StandardOpenOption.APPEND);

    assertThatThrownBy(() -> EmbeddedPostgres.join(state))
        .isInstanceOf(EmbeddedException.class)
        .hasMessageStartingWith("Cannot start the embedded Postgres")
        .hasMessageContaining("postgresql.conf\" contains errors")
        .hasMessageContaining("server.log");
  }

  @Test
  void runsForRootWithoutUserNamespaces(@TempDir Path programs) throws Exception {
    assumeTrue(new UnixSystem().getUid() == 0, "Only root needs another account");
    Path forbidden = Files.writeString(programs.resolve("unshare"), "#!/bin/sh\nexit 1\n");
    Files.setPosixFilePermissions(forbidden, PosixFilePermissions.fromString("rwx------"));
    List<String> under = List.of("env", "PATH=" + programs + ":" + System.getenv("PATH"));

    try (Client client = Client.start(Service.POSTGRES, state, under)) {
      sql(client.address(), "CREATE TABLE kept AS SELECT 7");
    }

    assertThat(Files.getAttribute(state.resolve("postgres/data"), "unix:uid")).isEqualTo(65534);
    try (EmbeddedPostgres postgres = EmbeddedPostgres.join(state)) {
      assertThat(sql(postgres.url(), "TABLE kept")).isEqualTo("7");
    }
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
