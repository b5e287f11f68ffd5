package dev.sluice.schemas.batch;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.schemas.project.Definition;
import java.util.UUID;

/** The header of a record in the {@code batches} topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface BatchRecord {
  /** Records are cut after the row that takes them past this size. */
  int TARGET_BYTES = 512 << 10;

  UUID batch();

  /**
   * Opens a batch.
   *
   * @param generation of the dataset's stream state, as the sender found it in the ledger
   */
  record Begin(UUID batch, Definition definition, long generation, Request request)
      implements BatchRecord {}

  /** Carries rows. Chunks are numbered from 0, so that a missing one is noticed. */
  record Chunk(UUID batch, int index) implements BatchRecord {}

  /** Carries the digests of events' ids, 16 bytes each. It is numbered among the chunks. */
  record Ids(UUID batch, int index) implements BatchRecord {}

  /** Completes the batches of a span. */
  record Commit(UUID batch, Span span) implements BatchRecord {}

  /** Completes a batch. */
  record End(UUID batch, int chunks, Trailer trailer) implements BatchRecord {}

  /** Takes back a batch that its sender cannot complete. */
  record Abort(UUID batch) implements BatchRecord {}

  /** A key partition's answer to one step of a check. */
  record Checked(UUID batch, Findings findings) implements BatchRecord {}
}
