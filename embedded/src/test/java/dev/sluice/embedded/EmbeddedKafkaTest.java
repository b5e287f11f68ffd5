package dev.sluice.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class EmbeddedKafkaTest {
  @Test
  void keepsACommittedRecordThroughAKillAndAMove(@TempDir Path folder) throws Exception {
    Path before = folder.resolve("one, two/.sluice");
    String servers;
    try (Client client = Client.start(Service.KAFKA, before)) {
      servers = client.address();
      Clients.publish(servers, "orders", "first");
      List<ProcessHandle> keeper = client.servers();
      keeper.forEach(ProcessHandle::destroyForcibly);
      keeper.forEach(process -> process.onExit().join());
    }
    Path after = Files.move(before, folder.resolve(".sluice"));

    try (EmbeddedKafka kafka = EmbeddedKafka.join(after)) {
      assertThat(kafka.bootstrapServers()).isEqualTo(servers);
      assertThat(Clients.first(servers, "orders")).isEqualTo("first");
    }

    assertThat(EmbeddedKafka.running(after)).isEmpty();
    assertThat(Loopback.accepts(Loopback.portOf(servers).orElseThrow())).isFalse();
  }
}
