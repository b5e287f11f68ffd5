package dev.sluice.ingest.publish;

import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Trailer;
import java.util.UUID;

/** Writes the batches of one dataset to its track of the {@code batches} topic. */
record KafkaSink(TrackSender sender, Datasets.Entry dataset) implements BatchSink {

  @Override
  public Batch begin(Request request) {
    return new OpenBatch(sender.begin(dataset, request));
  }

  private final class OpenBatch implements Batch {
    private final UUID id;
    private int chunks;
    private boolean ended;

    OpenBatch(UUID id) {
      this.id = id;
    }

    @Override
    public UUID id() {
      return id;
    }

    @Override
    public void chunk(byte[] rows) {
      sender.send(new BatchRecord.Chunk(id, chunks++), rows);
    }

    @Override
    public void end(Trailer trailer) {
      sender.send(new BatchRecord.End(id, chunks, trailer));
      ended = true;
      sender.flush();
    }

    @Override
    public void close() {
      if (!ended) {
        sender.abort(id);
      }
    }
  }
}
