package dev.sluice.builder.topology;

import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.catalog.kafka.Epoch;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/**
 * The names by which Kafka knows the builders that are at work. Each is a lock in Postgres, which
 * learns of a builder's end at once, while Kafka would wait for its timeouts.
 */
public record Roll(Session session, Cluster cluster, Epoch epoch) {

  /** Vouches for member ids and transactional ids until the session ends. */
  public void sign(Collection<String> names) {
    names.forEach(name -> Locks.tryTake(session, Locks.Purpose.MEMBER, name));
  }

  /**
   * Frees the tasks of the builders that are gone, and aborts their open transactions, which hold
   * up every reader. A builder that is taken for gone by mistake just joins again.
   */
  public void call() {
    Admin admin = cluster.admin();
    var open =
        admin.listTransactions(
            new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING)));
    evictMembers();
    List<String> abandoned =
        cluster.await(open.all()).stream()
            .map(TransactionListing::transactionalId)
            .filter(id -> id.startsWith(epoch.application() + "-") && absent(id))
            .toList();
    cluster.await(admin.fenceProducers(abandoned).all());
  }

  private void evictMembers() {
    Admin admin = cluster.admin();
    String group = epoch.application();
    List<MemberToRemove> gone =
        cluster
            .awaitUnless(
                admin.describeConsumerGroups(List.of(group)).all(), GroupIdNotFoundException.class)
            .stream()
            .flatMap(groups -> groups.values().stream())
            .flatMap(description -> description.members().stream())
            .flatMap(member -> member.groupInstanceId().stream())
            .filter(this::absent)
            .map(MemberToRemove::new)
            .toList();
    if (!gone.isEmpty()) {
      cluster.awaitUnless(
          admin
              .removeMembersFromConsumerGroup(
                  group, new RemoveMembersFromConsumerGroupOptions(gone))
              .all(),
          UnknownMemberIdException.class);
    }
  }

  private boolean absent(String name) {
    return Locks.holders(session, Locks.Purpose.MEMBER, name).isEmpty();
  }
}
