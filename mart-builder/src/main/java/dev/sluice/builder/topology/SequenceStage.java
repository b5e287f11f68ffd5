package dev.sluice.builder.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.builder.sequence.Sequencer;
import dev.sluice.catalog.kafka.Epoch;
import java.time.Duration;
import java.util.Set;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** Feeds a track's records to its sequencer, and tells it when senders have fallen silent. */
final class SequenceStage extends Stage {
  private static final int TICKS_OF_SILENCE = 10;

  private final Epoch epoch;
  private final Duration silence;
  private final Set<Integer> tracks;
  private @Nullable Sequencer sequencer;
  private long sweptAt;
  private int idleTicks;

  /** Keeps its track among the {@code tracks} for as long as it runs. */
  SequenceStage(Epoch epoch, Duration silence, Set<Integer> tracks) {
    this.tracks = tracks;
    this.epoch = epoch;
    this.silence = silence;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    super.init(context);
    tracks.add(context.taskId().partition());
    sequencer =
        new Sequencer(
            context.taskId().partition(), epoch.keyPartitions(), store(notebook()), outbox());
    // Ticks are counted, not time: a thread that was busy elsewhere has not listened.
    context.schedule(
        silence.dividedBy(TICKS_OF_SILENCE),
        PunctuationType.WALL_CLOCK_TIME,
        now -> {
          if (++idleTicks == TICKS_OF_SILENCE) {
            requireNonNull(sequencer).discardSilentSince(Long.MAX_VALUE);
          }
        });
  }

  @Override
  public void close() {
    tracks.remove(context().taskId().partition());
  }

  @Override
  Epoch.Topic notebook() {
    return Epoch.Topic.SEQUENCER;
  }

  @Override
  void accept(long offset, long timestamp, byte[] record) {
    idleTicks = 0;
    requireNonNull(sequencer).accept(timestamp, record);
    // On a busy track, the broker's times on others' records show the silence, however far behind
    // we are.
    if (timestamp - sweptAt > silence.toMillis() / TICKS_OF_SILENCE) {
      sweptAt = timestamp;
      sequencer.discardSilentSince(timestamp - silence.toMillis());
    }
  }
}
