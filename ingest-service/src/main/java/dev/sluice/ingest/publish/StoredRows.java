package dev.sluice.ingest.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Datasets;
import dev.sluice.catalog.ledger.Deliveries;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.BatchSink;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.StoredRow;
import dev.sluice.schemas.batch.Trailer;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.type.CopyText;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** All that Postgres holds of a dataset's history, as the batch that restores its stream state. */
final class StoredRows implements Courier.Contents {
  private final Database database;
  private final Datasets.Entry dataset;
  private final ByteWriter chunk = new ByteWriter();

  /** The loaded deliveries by their names as {@code COPY} spells them. */
  private Map<String, List<Delivery>> byName = Map.of();

  StoredRows(Database database, Datasets.Entry dataset) {
    this.database = database;
    this.dataset = dataset;
  }

  @Override
  public UUID writeTo(BatchSink sink) {
    try (Session session = database.connect()) {
      return session.atomically(
          () -> {
            // In these settings Postgres prints values in their canonical form.
            session.execute(
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL TimeZone = 'UTC'; SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 1");
            List<Delivery> deliveries =
                new Deliveries(session)
                    .of(dataset.name()).stream()
                        .map(Deliveries.Entry::delivery)
                        .filter(delivery -> delivery.status() != Delivery.Status.REFUSED)
                        .toList();
            byName =
                deliveries.stream()
                    .filter(delivery -> delivery.loaded() || delivery.streaming())
                    .collect(Collectors.groupingBy(delivery -> CopyText.cell(delivery.name())));
            try (BatchSink.Batch batch =
                sink.begin(new Request.Restore(dataset.lastBatch(), deliveries))) {
              if (dataset.definition().keyed()) {
                read(session, batch);
              }
              batch.end(Trailer.NONE);
              return batch.id();
            }
          });
    }
  }

  private void read(Session session, BatchSink.Batch batch) {
    Names names = session.names();
    String versions = "COPY (SELECT %s, _valid_from, _delivery, %s FROM %s) TO STDOUT";
    String fields = Names.list(dataset.definition().fields());
    session.copyOut(
        versions.formatted("''", fields, names.table(dataset.name())),
        line -> version(line, batch));
    session.copyOut(
        versions.formatted("_valid_to", fields, names.closed(dataset.name())),
        line -> version(line, batch));
    session.stream(
        "SELECT kind, time_micros, delivery_id, line, cells FROM "
            + names.meta("observations")
            + " WHERE dataset = ?",
        row ->
            new StoredRow(
                StoredRow.Kind.valueOf(row.getString(1)),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getString(5).getBytes(UTF_8)),
        row -> add(row, batch),
        dataset.name());
    if (chunk.size() > 0) {
      batch.chunk(chunk.drain());
    }
  }

  private void version(byte[] line, BatchSink.Batch batch) {
    int afterTo = tab(line, 0);
    int afterFrom = tab(line, afterTo + 1);
    int afterName = tab(line, afterFrom + 1);
    long from = Timestamps.parseUtc(line, afterTo + 1, afterFrom);
    long delivery =
        delivery(new String(line, afterFrom + 1, afterName - afterFrom - 1, UTF_8), from);
    byte[] cells = Arrays.copyOfRange(line, afterName + 1, line.length - 1);
    add(new StoredRow(StoredRow.Kind.OPENED, from, delivery, 0, cells), batch);
    if (afterTo > 0) {
      add(
          new StoredRow(
              StoredRow.Kind.CLOSED, Timestamps.parseUtc(line, 0, afterTo), delivery, 0, cells),
          batch);
    }
  }

  /** Of deliveries that share a name, the later ones are told apart by their times. */
  private long delivery(String name, long from) {
    List<Delivery> named = byName.get(name);
    if (named == null) {
      throw new RefusedException(
          "Cannot rebuild the stream state of %s: it has rows of '%s', which is no loaded delivery. Delete the rows that were added outside Sluice"
              .formatted(dataset.name(), name));
    }
    if (named.size() == 1) {
      return named.get(0).id();
    }
    return named.stream()
        .filter(delivery -> delivery.time() == from)
        .findFirst()
        .or(() -> named.stream().filter(delivery -> !delivery.traits().namesake()).findFirst())
        .orElse(named.get(0))
        .id();
  }

  private void add(StoredRow row, BatchSink.Batch batch) {
    row.write(chunk);
    if (chunk.size() >= BatchRecord.TARGET_BYTES) {
      batch.chunk(chunk.drain());
    }
  }

  private static int tab(byte[] line, int from) {
    int at = from;
    while (line[at] != '\t') {
      at++;
    }
    return at;
  }
}
