package dev.sluice.builder.topology;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.schemas.error.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.utils.Utils;

/** The directory in which a builder keeps its copy of the stores. */
public final class LocalState {
  private LocalState() {}

  /**
   * Empties the directory unless the last builder to run was the one that used it. An older copy
   * could not catch up, once compaction has dropped the deletions that it missed.
   */
  public static void claim(Path directory, Session session, Cluster cluster, Epoch epoch) {
    String table = session.names().meta("epoch");
    Path tokenFile = directory.resolve("token");
    try {
      String token = Files.exists(tokenFile) ? Files.readString(tokenFile) : "";
      if (!session.holds("SELECT builder = ? FROM " + table, token)) {
        Utils.delete(directory.toFile());
        abortOpenTransactions(cluster, epoch);
      }
      String next = UUID.randomUUID().toString();
      session.update("UPDATE " + table + " SET builder = ?", next);
      Files.createDirectories(directory);
      Files.writeString(tokenFile, next);
    } catch (IOException e) {
      throw new ConfigurationException("Cannot keep stream state in " + directory + ": " + e, e);
    }
  }

  /**
   * What a killed builder with another directory left open would hold readers up until it times
   * out.
   */
  private static void abortOpenTransactions(Cluster cluster, Epoch epoch) {
    List<String> open =
        cluster
            .await(
                cluster
                    .admin()
                    .listTransactions(
                        new ListTransactionsOptions()
                            .filterStates(List.of(TransactionState.ONGOING)))
                    .all())
            .stream()
            .map(TransactionListing::transactionalId)
            .filter(id -> id.startsWith(epoch.application() + "-"))
            .toList();
    cluster.await(cluster.admin().fenceProducers(open).all());
  }
}
