package dev.sluice.embedded;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * A controller and a broker, started one after the other so that no commit is lost in a restart.
 *
 * <p>Kafka 4.4's transaction coordinator takes a partition without a leader for deleted, and drops
 * the markers it owes it. That transaction then blocks every {@code read_committed} reader for
 * good. A lone broker's partitions lose their leader whenever it is fenced, so here that happens
 * only while it is down: its old registration goes before it starts, its session never runs out,
 * and it stops without handing over. A start after a kill also waits for no session this way.
 */
final class KafkaNode {
  private final int id;
  private final ControllerServer controller;
  private final BrokerServer broker;

  KafkaNode(KafkaConfig config) {
    var stored =
        KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(KafkaNode.class), "");
    SharedServer shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            new Metrics(),
            CompletableFuture.completedFuture(
                QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
            List.of(),
            new StandardFaultHandlerFactory(),
            ServerSocketFactory.INSTANCE);
    id = config.nodeId();
    controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    broker = new BrokerServer(shared);
  }

  void start() throws IOException, InterruptedException, ExecutionException {
    controller.startup();
    Poll.until("the controller to lead", controller.controller()::isActive);
    unregisterBroker();
    Poll.until(
        "the controller to forget the last broker",
        () -> {
          MetadataImage image = controller.metadataCache().currentImage();
          return !image.isEmpty() && image.cluster().broker(id) == null;
        });
    broker.startup();
  }

  void stop() {
    broker.shutdown();
    controller.shutdown();
  }

  private void unregisterBroker() throws InterruptedException, ExecutionException {
    ControllerRequestContext request =
        new ControllerRequestContext(
            new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
    try {
      controller.controller().unregisterBroker(request, id).get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
        throw e;
      }
    }
  }
}
