package dev.sluice.builder;

import dev.sluice.builder.topology.LocalState;
import dev.sluice.builder.topology.StreamsApplication;
import dev.sluice.builder.write.TrackWriter;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Topics;
import dev.sluice.catalog.ledger.MartStates;
import dev.sluice.catalog.ledger.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The topology and the writers of one epoch, running. */
final class Pipeline implements AutoCloseable {
  private final Epoch epoch;
  private final Session session;
  private final Topics topics;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final List<TrackWriter> writers = new ArrayList<>();
  private final StreamsApplication streams;
  private final MartMetrics martMetrics;
  private @Nullable Timekeeper timekeeper;
  private Map<TopicPartition, Long> purged = Map.of();

  Pipeline(MartBuilder.Setup setup, Session session, Epoch epoch) {
    this.epoch = epoch;
    this.session = session;
    topics = new Topics(setup.cluster());
    martMetrics = new MartMetrics(setup.registry());
    LocalState.claim(setup.stateDirectory(), session, setup.cluster(), epoch);
    streams =
        new StreamsApplication(
            setup.cluster(), epoch, setup.stateDirectory(), setup.silence(), this::fail);
    try {
      for (int track = 0; track < epoch.tracks(); track++) {
        writers.add(
            new TrackWriter(
                setup.database(), setup.cluster(), epoch, track, setup.registry(), this::fail));
      }
      timekeeper = new Timekeeper(setup.database(), this::fail);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  Optional<Throwable> failure() {
    return Optional.ofNullable(failure.get());
  }

  boolean isRunning() {
    return streams.isRunning() && failure.get() == null;
  }

  void measureMarts() {
    martMetrics.show(new MartStates(session).all());
  }

  /** Deletes from Kafka the records that have been passed on for good. */
  void purge() {
    Map<TopicPartition, Long> consumed = topics.consumed(epoch, new Positions(session, epoch));
    if (!consumed.equals(purged)) {
      topics.purge(consumed);
      purged = consumed;
    }
  }

  /** Lets {@link #close} return without committing, since the epoch is over. */
  void abandon() {
    streams.abandon();
  }

  @Override
  public void close() {
    writers.forEach(TrackWriter::close);
    if (timekeeper != null) {
      timekeeper.close();
    }
    martMetrics.close();
    streams.close();
  }

  private void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
  }
}
