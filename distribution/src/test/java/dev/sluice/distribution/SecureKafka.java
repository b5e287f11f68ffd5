package dev.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A broker on loopback with TLS, SCRAM and access control. */
final class SecureKafka implements AutoCloseable {
  final String address;
  final Admin admin;
  private final KafkaRaftServer server;

  SecureKafka(Programs programs, Identity identity) throws Exception {
    address = "127.0.0.1:" + Programs.freePort();
    String internal = "127.0.0.1:" + Programs.freePort();
    String data = programs.folder.resolve("kafka").toString();
    Properties settings = new Properties();
    settings.load(
        new StringReader(
            """
        node.id=1
        process.roles=broker,controller
        listeners=SASL_SSL://%1$s,PLAINTEXT://%2$s,CONTROLLER://127.0.0.1:%3$d
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%3$d
        listener.security.protocol.map=SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
        sasl.enabled.mechanisms=SCRAM-SHA-512
        listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
        ssl.keystore.type=PEM
        authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
        super.users=User:ANONYMOUS
        auto.create.topics.enable=false
        offsets.topic.num.partitions=1
        offsets.topic.replication.factor=1
        transaction.state.log.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        group.initial.rebalance.delay.ms=0
        broker.session.timeout.ms=600000
        """
                .formatted(address, internal, Programs.freePort())));
    settings.put("log.dirs", data);
    settings.put("ssl.keystore.key", identity.key());
    settings.put("ssl.keystore.certificate.chain", identity.certificate());
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .setControllerListenerName("CONTROLLER")
        .addDirectory(data)
        .setMetadataLogDirectory(data)
        .run();
    server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
    server.startup();
    admin = Admin.create(Map.of("bootstrap.servers", internal));
  }

  /** Gives a project's user the rights that docs/deploy.md lists, and returns its JAAS setting. */
  String admit(String project, String password, boolean mayCreateTopics) throws Exception {
    admin
        .alterUserScramCredentials(
            List.of(
                new UserScramCredentialUpsertion(
                    project,
                    new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096),
                    password)))
        .all()
        .get();
    allow(
        project,
        ResourceType.TOPIC,
        project + ".",
        AclOperation.READ,
        AclOperation.WRITE,
        AclOperation.DELETE,
        AclOperation.DESCRIBE_CONFIGS);
    allow(
        project, ResourceType.GROUP, project + ".sluice.", AclOperation.READ, AclOperation.DELETE);
    allow(project, ResourceType.TRANSACTIONAL_ID, project + ".sluice.", AclOperation.WRITE);
    if (mayCreateTopics) {
      allow(project, ResourceType.TOPIC, project + ".", AclOperation.CREATE);
    }
    return "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=\"%s\";"
        .formatted(project, password);
  }

  /** Returns how many records a project's topics of one stage hold. */
  long held(String stage) throws Exception {
    List<String> names =
        admin.listTopics().names().get().stream()
            .filter(name -> name.endsWith("-" + stage))
            .toList();
    long held = 0;
    for (TopicDescription topic : admin.describeTopics(names).allTopicNames().get().values()) {
      for (TopicPartitionInfo part : topic.partitions()) {
        TopicPartition partition = new TopicPartition(topic.name(), part.partition());
        // The marker that ends the last transaction may stay.
        held +=
            Math.max(
                0,
                offset(partition, OffsetSpec.latest())
                    - offset(partition, OffsetSpec.earliest())
                    - 1);
      }
    }
    assertThat(names).hasSize(1);
    return held;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    server.shutdown();
    server.awaitShutdown();
  }

  private long offset(TopicPartition partition, OffsetSpec which) throws Exception {
    return admin.listOffsets(Map.of(partition, which)).partitionResult(partition).get().offset();
  }

  private void allow(String user, ResourceType type, String prefix, AclOperation... operations)
      throws Exception {
    admin
        .createAcls(
            Arrays.stream(operations)
                .map(
                    operation ->
                        new AclBinding(
                            new ResourcePattern(type, prefix, PatternType.PREFIXED),
                            new AccessControlEntry(
                                "User:" + user, "*", operation, AclPermissionType.ALLOW)))
                .toList())
        .all()
        .get();
  }
}
