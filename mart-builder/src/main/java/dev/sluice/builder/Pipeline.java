package dev.sluice.builder;

import dev.sluice.builder.topology.LocalState;
import dev.sluice.builder.topology.Roll;
import dev.sluice.builder.topology.StreamsApplication;
import dev.sluice.builder.write.TrackWriter;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.kafka.Epoch;
import dev.sluice.catalog.kafka.Topics;
import dev.sluice.catalog.ledger.Positions;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One builder's share of an epoch's topology, and the writers of the tracks that it sequences. */
final class Pipeline implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  private final MartBuilder.Setup setup;
  private final Epoch epoch;
  private final Session session;
  private final Topics topics;
  private final Roll roll;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final Map<Integer, TrackWriter> writers = new HashMap<>();
  private final LocalState state;
  private final StreamsApplication streams;
  private @Nullable Timekeeper timekeeper;
  private Map<TopicPartition, Long> purged = Map.of();

  Pipeline(MartBuilder.Setup setup, Session session, Epoch epoch, String instance) {
    this.setup = setup;
    this.epoch = epoch;
    this.session = session;
    topics = new Topics(setup.cluster());
    roll = new Roll(session, setup.cluster(), epoch);
    state = LocalState.claim(setup.seat().stateDirectory(), session, epoch);
    try {
      streams =
          new StreamsApplication(
              setup.cluster(),
              epoch,
              new StreamsApplication.Member(
                  instance, state, setup.seat().standbyReplicas(), setup.seat().shared()),
              setup.silence(),
              setup.registry(),
              this::fail);
    } catch (RuntimeException e) {
      state.avoidIfLocked(e);
      state.close();
      throw e;
    }
  }

  void start() {
    roll.sign(streams.names());
    try {
      streams.start();
    } catch (RuntimeException e) {
      fail(e);
      throw e;
    }
    followTracks();
    callRoll();
  }

  Optional<Throwable> failure() {
    return Optional.ofNullable(failure.get());
  }

  boolean isRunning() {
    return streams.isRunning() && failure.get() == null;
  }

  /** Tells whether this is the one builder that does the chores of all. */
  boolean leads() {
    return writes(0);
  }

  /** Starts and stops writers as Kafka moves the tracks between builders. */
  void followTracks() {
    for (int track = 0; track < epoch.tracks(); track++) {
      TrackWriter writer = writers.get(track);
      if (writer != null && !(writes(track) && writer.isAlive())) {
        writers.remove(track);
        writer.close();
      }
      if (writes(track) && failure.get() == null) {
        writers.computeIfAbsent(track, this::writer);
      }
    }
    if (!leads()) {
      dismissTimekeeper();
    } else if (timekeeper == null) {
      timekeeper = new Timekeeper(setup.database(), this::fail);
    }
  }

  /** Takes over from the builders that are gone. */
  void callRoll() {
    try {
      roll.call();
    } catch (SluiceException e) {
      // One broker out of reach is enough for this, and no reason to stop.
      LOG.debug("Could not look for builders that are gone", e);
    }
  }

  /** Deletes from Kafka the records that have been passed on for good. */
  void purge() {
    boolean complete = streams.hasAllTasks();
    // While a builder works alone, its copy can miss nothing.
    if (complete || setup.seat().shared()) {
      state.note(complete);
    }
    if (!leads()) {
      return;
    }
    try {
      Map<TopicPartition, Long> consumed = topics.consumed(epoch, new Positions(session, epoch));
      if (!consumed.equals(purged)) {
        topics.purge(consumed);
        purged = consumed;
      }
    } catch (UnreachableException e) {
      LOG.debug("Could not delete consumed records; the next round will", e);
    }
  }

  /** Lets {@link #close} return without committing, since the epoch is over. */
  void abandon() {
    streams.abandon();
  }

  @Override
  public void close() {
    try (state;
        streams) {
      writers.values().forEach(TrackWriter::close);
      dismissTimekeeper();
    }
  }

  private void dismissTimekeeper() {
    if (timekeeper != null) {
      timekeeper.close();
      timekeeper = null;
    }
  }

  /** A builder that works alone need not wait to be told. */
  private boolean writes(int track) {
    return !setup.seat().shared() || streams.sequences(track);
  }

  private TrackWriter writer(int track) {
    return new TrackWriter(
        setup.database(),
        setup.cluster(),
        epoch,
        track,
        setup.registry(),
        cause -> {
          // Otherwise the track has moved on, and its next writer has ended this one.
          if (writes(track)) {
            fail(cause);
          }
        });
  }

  private void fail(Throwable cause) {
    state.avoidIfLocked(cause);
    failure.compareAndSet(null, cause);
  }
}
