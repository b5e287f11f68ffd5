package dev.sluice.builder.plan;

import dev.sluice.schemas.batch.Counts;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The header of a record in the {@code changes} topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface ChangeRecord {
  /** Begins a key partition's part of a batch. */
  record Open(Plan plan) implements ChangeRecord {}

  /**
   * Carries {@link Change}s.
   *
   * @param last whether this ends the key partition's part of the batch
   */
  record Changes(Counts counts, boolean last) implements ChangeRecord {}
}
