package dev.sluice.builder.plan;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.UUID;

/** The header of a record in the {@code mutations} topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface MutationRecord {
  /** Carries {@link StagedRow}s, to be held until their batch is decided. */
  record Stage(UUID batch, int sliceBits) implements MutationRecord {}

  /** Asks for the {@link Findings} of one step. Nothing is changed. */
  record Check(Plan plan, int step) implements MutationRecord {}

  /** Carries out one step. A track's batches follow each other whole. */
  record Apply(Plan plan, int step) implements MutationRecord {}
}
