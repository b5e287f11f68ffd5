package dev.sluice.distribution;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.cli.command.Sluice;
import dev.sluice.cli.output.Terminal;
import dev.sluice.embedded.TestServices;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("extended")
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class PreparedTopicsTest {
  private static final Pattern REQUEST =
      Pattern.compile("--topic (\\S+) --partitions (\\d+) --replication-factor 1(.*)");
  private static final Pattern SETTING = Pattern.compile("--config (\\S+)=(\\S+)");

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void asksForTheTopicsThatItMayNotMakeAndChecksThem() throws Exception {
    try (Programs programs = new Programs(folder)) {
      Identity identity = Identity.make(programs);
      try (SecureKafka kafka = new SecureKafka(programs, identity)) {
        environment.put("SLUICE_POSTGRES", TestServices.postgresUrl());
        environment.put("SLUICE_KAFKA", kafka.address);
        environment.put(
            "SLUICE_KAFKA_SASL_JAAS_CONFIG", kafka.admit("strict", "made-up-password", false));
        programs.write("ca.crt", identity.certificate());
        programs.write("a.csv", "n\n1\n2\n");
        programs.write(
            "sluice.yaml",
            """
            name: strict
            kafka:
              properties: {security.protocol: SASL_SSL, sasl.mechanism: SCRAM-SHA-512, ssl.truststore.type: PEM, ssl.truststore.location: "%s"}
            datasets: {facts: {mode: append, columns: {n: integer}, deliveries: [a.csv]}}
            """
                .formatted(folder.resolve("ca.crt")));

        String request = sluice(2, "run");
        List<NewTopic> careless =
            requested(
                request
                    .replace("retention.ms=-1", "retention.ms=1000")
                    .replaceAll("\\.sluice\\.\\w+", ".sluice.first"));
        make(kafka, careless);
        assertThat(sluice(2, "run"))
            .contains("The topic strict.sluice.first-batches has retention.ms=1000, and needs -1");

        kafka.admin.deleteTopics(careless.stream().map(NewTopic::name).toList()).all().get();
        make(kafka, requested(request));
        String events = sluice(2, "run");
        assertThat(events).contains("--topic strict.events.facts");
        make(kafka, requested(events));
        sluice(0, "run");
        assertThat(sluice(0, "sql", "SELECT sum(n) FROM facts", "--csv")).isEqualTo("sum\n3\n");
      }
    }
  }

  private static void make(SecureKafka kafka, List<NewTopic> topics) throws Exception {
    kafka.admin.createTopics(topics).all().get();
    await()
        .until(
            () ->
                kafka
                    .admin
                    .listTopics()
                    .names()
                    .get()
                    .containsAll(topics.stream().map(NewTopic::name).toList()));
  }

  private static List<NewTopic> requested(String message) {
    return REQUEST
        .matcher(message)
        .results()
        .map(
            line ->
                new NewTopic(line.group(1), Integer.parseInt(line.group(2)), (short) 1)
                    .configs(
                        SETTING
                            .matcher(line.group(3))
                            .results()
                            .collect(
                                toMap(setting -> setting.group(1), setting -> setting.group(2)))))
        .toList();
  }

  private String sluice(int exitCode, String... arguments) {
    StringWriter printed = new StringWriter();
    PrintWriter both = new PrintWriter(printed);
    String[] line =
        Stream.concat(Stream.of(arguments), Stream.of("-p", folder.toString()))
            .toArray(String[]::new);
    int ended = Sluice.execute(new Terminal(both, both, false), environment, line);
    assertThat(ended).as(printed.toString()).isEqualTo(exitCode);
    return printed.toString();
  }
}
