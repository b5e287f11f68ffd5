package dev.sluice.builder.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.builder.store.SortedBytes;
import dev.sluice.schemas.batch.BatchRecord;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Span;
import dev.sluice.schemas.codec.Envelope;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * The sequencer's store: each dataset's lane and deliveries, and the batches that are under way.
 */
final class SequencerState {
  private final SortedBytes store;

  SequencerState(SortedBytes store) {
    this.store = store;
  }

  Optional<Lane> lane(String dataset) {
    return get("lane/" + dataset, Lane.class);
  }

  void put(Lane lane) {
    write("lane/" + lane.definition().dataset(), lane);
  }

  /** Returns a dataset's deliveries in order of arrival, other than those that were refused. */
  List<Delivery> deliveries(String dataset) {
    List<Delivery> deliveries = new ArrayList<>();
    forEach(
        "delivery/" + dataset,
        (name, value) -> deliveries.add(Envelope.open(value, Delivery.class).header()));
    return deliveries;
  }

  void put(String dataset, Delivery delivery) {
    write(name(dataset, delivery), delivery);
  }

  void replaceDeliveries(String dataset, List<Delivery> deliveries) {
    deliveries(dataset).forEach(old -> store.remove(key(name(dataset, old))));
    deliveries.forEach(delivery -> put(dataset, delivery));
  }

  Optional<UUID> lastSpan(String stream) {
    return get("stream/" + stream, UUID.class);
  }

  void put(Span span) {
    write("stream/" + span.stream(), span.id());
  }

  BatchRecord.Begin begin(UUID batch) {
    return get("begin/" + batch, BatchRecord.Begin.class).orElseThrow();
  }

  void put(BatchRecord.Begin begin) {
    write("begin/" + begin.batch(), begin);
  }

  Optional<Progress> progress(UUID batch) {
    return get("progress/" + batch, Progress.class);
  }

  void put(UUID batch, Progress progress) {
    write("progress/" + batch, progress);
  }

  Map<UUID, Progress> underWay() {
    Map<UUID, Progress> batches = new LinkedHashMap<>();
    forEach(
        "progress",
        (name, value) ->
            batches.put(UUID.fromString(name), Envelope.open(value, Progress.class).header()));
    return batches;
  }

  void forget(UUID batch) {
    store.remove(key("begin/" + batch));
    store.remove(key("progress/" + batch));
  }

  private <T> Optional<T> get(String name, Class<T> type) {
    return Optional.ofNullable(store.get(key(name)))
        .map(value -> Envelope.open(value, type).header());
  }

  private void write(String name, Object value) {
    store.put(key(name), Envelope.seal(value));
  }

  private void forEach(String folder, BiConsumer<String, byte[]> action) {
    // '0' is the character after '/'.
    store.forEach(
        key(folder + "/"),
        key(folder + "0"),
        (key, value) ->
            action.accept(new String(key, UTF_8).substring(folder.length() + 1), value));
  }

  private static String name(String dataset, Delivery delivery) {
    return "delivery/" + dataset + "/" + HexFormat.of().toHexDigits(delivery.id());
  }

  private static byte[] key(String name) {
    return name.getBytes(UTF_8);
  }
}
