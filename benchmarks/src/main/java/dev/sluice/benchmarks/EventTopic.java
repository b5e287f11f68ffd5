package dev.sluice.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A dataset's public topic, with the workload's rows as events. */
record EventTopic(String servers, String dataset, int partitions) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** Makes the topic. */
  EventTopic {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
      admin
          .createTopics(List.of(new NewTopic(name(dataset), partitions, (short) 1)))
          .all()
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    }
  }

  Producer<byte[], byte[]> producer() {
    return producer(Map.of());
  }

  /** Returns a producer that has begun a transaction. */
  Producer<byte[], byte[]> transaction() {
    Producer<byte[], byte[]> producer =
        producer(
            Map.of(
                "transactional.id",
                dataset,
                "transaction.timeout.ms",
                900_000,
                "batch.size",
                256 << 10));
    producer.initTransactions();
    producer.beginTransaction();
    return producer;
  }

  /** No value needs escaping. A record that goes missing fails the check of the result. */
  void send(Producer<byte[], byte[]> producer, String op, Row row) {
    StringJoiner data = new StringJoiner(",", "{\"op\":\"" + op + "\",\"data\":{", "}}");
    List<Object> values = row.values();
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      data.add(
          '"'
              + Row.COLUMNS.get(i).name()
              + "\":"
              + (value instanceof Number || value instanceof Boolean ? value : "\"" + value + '"'));
    }
    var unused =
        producer.send(
            new ProducerRecord<>(
                name(dataset),
                Math.floorMod(row.id(), partitions),
                Long.toString(row.id()).getBytes(UTF_8),
                data.toString().getBytes(UTF_8)));
  }

  /** Reads one of several readers' share of the partitions to its end, in batches. */
  void read(int reader, int readers, int batchRows, Consumer<List<Row>> action) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            servers,
            "isolation.level",
            "read_committed",
            "max.poll.records",
            batchRows,
            "max.partition.fetch.bytes",
            4 << 20);
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> share =
          IntStream.range(0, partitions)
              .filter(i -> i % readers == reader)
              .mapToObj(i -> new TopicPartition(name(dataset), i))
              .toList();
      consumer.assign(share);
      consumer.seekToBeginning(share);
      Map<TopicPartition, Long> ends = consumer.endOffsets(share);
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        List<Row> rows = new ArrayList<>();
        consumer.poll(Duration.ofMillis(10)).forEach(record -> rows.add(row(record.value())));
        action.accept(rows);
      }
    }
  }

  private static Row row(byte[] event) {
    try {
      JsonNode data = JSON.readTree(event).path("data");
      return new Row(
          data.path("id").asLong(),
          data.path("account_id").asInt(),
          data.path("name").asText(),
          data.path("email").asText(),
          data.path("city").asText(),
          data.path("status").asText(),
          data.path("amount").decimalValue().setScale(2),
          data.path("quantity").asInt(),
          data.path("score").decimalValue(),
          data.path("active").asBoolean(),
          LocalDate.parse(data.path("born").asText()),
          Instant.parse(data.path("updated_at").asText()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Producer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", servers);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static String name(String dataset) {
    return SluiceProject.SCHEMA + ".events." + dataset;
  }
}
