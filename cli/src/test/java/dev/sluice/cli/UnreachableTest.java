package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service that does not answer. */
@Timeout(value = 2, unit = TimeUnit.MINUTES)
class UnreachableTest {
  private final Socket deaf = new Socket();
  private TestProject project;
  private String address;

  /** Holds a port on which nothing listens. */
  @BeforeEach
  void reservePort(@TempDir Path directory) throws IOException {
    deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    address = "127.0.0.1:" + deaf.getLocalPort();
    project =
        new TestProject(directory, "datasets: {facts: {mode: append, columns: {n: integer}}}");
  }

  @AfterEach
  void release() throws IOException {
    deaf.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "status", "check", "sql SELECT", "rejects facts", "verify"})
  void postgresIsNamedWithoutItsPassword(String command) {
    project.environment.put("SLUICE_POSTGRES", "postgresql://app:secret@" + address + "/db");

    assertThat(project.sluice(command.split(" ")).expect(3).err())
        .hasLineCount(1)
        .contains("Postgres", address)
        .doesNotContain("secret");
  }

  @Test
  void noPartOfAMistypedAddressIsPrinted() throws InterruptedException {
    project.environment.put("SLUICE_POSTGRES", "postgresql://app:secret?x=1@" + address + "/db");

    assertThat(project.spawn("status").waitFor()).isEqualTo(2);
    assertThat(project.processLog())
        .contains("postgresql://user:password@")
        .doesNotContain("secret");
  }

  @Test
  @Tag("extended")
  void kafkaIsNamed() {
    project.environment.put("SLUICE_KAFKA", address);

    assertThat(project.sluice("run").expect(3).err())
        .contains("Kafka", address)
        .doesNotContain("\tat ");
  }
}
