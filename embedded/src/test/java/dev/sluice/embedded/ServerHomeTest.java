package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerHomeTest {
  @Test
  void movesAFullLogAside(@TempDir Path directory) throws IOException {
    ServerHome home = new ServerHome(directory, Service.KAFKA);
    Files.write(home.log(), new byte[5 << 20]);

    home.rotateLogIfFull();
    home.rotateLogIfFull();

    assertThat(home.log()).isEmptyFile();
    assertThat(directory.resolve("server.log.1")).hasSize(5 << 20);
  }
}
