package dev.sluice.builder.sequence;

import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Plan;
import dev.sluice.schemas.batch.Findings;
import dev.sluice.schemas.project.Definition;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The sequencer's state for one dataset.
 *
 * @param storedBytes an upper estimate of the dataset's state in all key partitions together
 * @param waiting batches that have ended, in order; the first may be under check
 */
record Lane(
    Definition definition,
    long generation,
    long lastBatch,
    long storedBytes,
    List<UUID> waiting,
    Optional<Check> check) {

  /** A delivery that the key partitions are checking, and their findings so far. */
  record Check(int answersDue, Findings findings) {}

  /** Returns a lane that takes no batch until it is restored. */
  static Lane unknown(Definition definition) {
    return new Lane(definition, 0, 0, 0, List.of(), Optional.empty());
  }

  Lane enqueue(UUID batch) {
    return new Lane(
        definition,
        generation,
        lastBatch,
        storedBytes,
        Stream.concat(waiting.stream(), Stream.of(batch)).toList(),
        check);
  }

  Lane checking(Check next) {
    return new Lane(definition, generation, lastBatch, storedBytes, waiting, Optional.of(next));
  }

  /** Returns the lane after its part of a span, which has passed the batches that wait. */
  Lane afterPart(Plan plan, long bytes) {
    return new Lane(plan.definition(), generation, lastBatch + 1, bytes, waiting, check);
  }

  /** Returns the lane after its first waiting batch, which leaves it with so many bytes. */
  Lane after(Plan plan, long bytes) {
    List<UUID> rest = waiting.subList(1, waiting.size());
    if (plan.action() instanceof Action.Answer) {
      return new Lane(definition, generation, lastBatch, storedBytes, rest, Optional.empty());
    }
    return new Lane(
        plan.definition(),
        plan.generation(),
        plan.lastBatch() + (plan.action().numbered() ? 1 : 0),
        bytes,
        rest,
        Optional.empty());
  }
}
