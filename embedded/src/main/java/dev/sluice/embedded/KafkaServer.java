package dev.sluice.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.Properties;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.EligibleLeaderReplicasVersion;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** A broker that is its own controller, inside the keeper's JVM. */
final class KafkaServer implements Server {
  private static final int NODE = 1;
  private static final String CONTROLLER = "CONTROLLER";

  private final ServerHome home;
  private @Nullable KafkaNode node;

  KafkaServer(ServerHome home) {
    this.home = home;
  }

  @Override
  public String start(int port) throws Exception {
    if (!Files.exists(home.data())) {
      format();
    }
    node = new KafkaNode(new KafkaConfig(settings(port), false));
    node.start();
    return Loopback.address(port);
  }

  @Override
  public boolean isAlive() {
    return true; // A broker that fails ends its JVM.
  }

  @Override
  public void stop() {
    requireNonNull(node).stop();
  }

  private void format() throws Exception {
    Path draft = home.directory().resolve("draft");
    Disk.deleteTree(draft);
    new Formatter()
        .setPrintStream(System.err)
        .setNodeId(NODE)
        .setClusterId(Uuid.randomUuid().toString())
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        // It chooses among replicas after a crash, and there is only one.
        .setFeatureLevel(EligibleLeaderReplicasVersion.FEATURE_NAME, (short) 0)
        .setControllerListenerName(CONTROLLER)
        .addDirectory(draft.toString())
        .setMetadataLogDirectory(draft.toString())
        .run();
    for (Path path : Disk.tree(draft)) {
      Disk.sync(path);
    }
    Disk.publish(draft, home.data());
  }

  private Properties settings(int port) throws IOException {
    Properties settings = new Properties();
    try (InputStream fixed = KafkaServer.class.getResourceAsStream("kafka.properties")) {
      settings.load(fixed);
    }
    String clients = "PLAINTEXT://" + Loopback.address(port);
    String controller = Loopback.address(Loopback.freePort(OptionalInt.empty()));
    settings.setProperty("node.id", Integer.toString(NODE));
    settings.setProperty("listeners", clients + "," + CONTROLLER + "://" + controller);
    settings.setProperty("advertised.listeners", clients);
    settings.setProperty("controller.listener.names", CONTROLLER);
    settings.setProperty("controller.quorum.voters", NODE + "@" + controller);
    // Relative, because the setting is a list and the project's path may hold a comma.
    settings.setProperty("log.dirs", home.directory().relativize(home.data()).toString());
    return settings;
  }
}
