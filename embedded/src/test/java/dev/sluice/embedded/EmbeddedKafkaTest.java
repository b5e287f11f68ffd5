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
  void finishesTheCommitsThatKillsInterruptEvenAfterAMove(@TempDir Path folder) throws Exception {
    Path before = folder.resolve("one, two/.sluice");
    List<String> topics = List.of("one", "two", "three");
    String servers = "";
    for (String topic : topics) {
      try (Client client = Client.start(Service.KAFKA, before)) {
        servers = client.address();
        List<ProcessHandle> keeper = client.servers();
        // A commit is acknowledged before its markers are written, so the kill often falls between.
        Clients.publish(servers, topic, "in " + topic);
        keeper.forEach(ProcessHandle::destroyForcibly);
      }
    }
    Path after = Files.move(before, folder.resolve(".sluice"));

    try (EmbeddedKafka kafka = EmbeddedKafka.join(after)) {
      assertThat(kafka.bootstrapServers()).isEqualTo(servers);
      for (String topic : topics) {
        assertThat(Clients.first(servers, topic)).isEqualTo("in " + topic);
      }
    }

    assertThat(EmbeddedKafka.running(after)).isEmpty();
    assertThat(Loopback.accepts(Loopback.portOf(servers).orElseThrow())).isFalse();
  }
}
