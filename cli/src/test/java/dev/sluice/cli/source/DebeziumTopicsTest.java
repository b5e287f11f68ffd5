package dev.sluice.cli.source;

import static dev.sluice.cli.source.SourceDatabaseFixture.LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.kafka.Cluster;
import dev.sluice.cli.TestProject;
import dev.sluice.embedded.TestServices;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.KeyValueHeaderChangeEventFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The topics of a Debezium deployment: a real connector's, and made-up ones of other connectors.
 */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class DebeziumTopicsTest {
  private static final String ITEMS =
      """
      CREATE TABLE items (id int PRIMARY KEY, price numeric(8,2), exact numeric, exacts numeric[], ratio float8, day date,
        local timestamp, coarse timestamp(3), zoned timestamptz, clock time, span interval, tags text[], days date[], doc jsonb, token uuid,
        ok boolean, body text, scan bytea, pages int[]);
      ALTER TABLE items ALTER body SET STORAGE EXTERNAL, ALTER scan SET STORAGE EXTERNAL, ALTER pages SET STORAGE EXTERNAL;
      CREATE TABLE visits (page text); ALTER TABLE visits REPLICA IDENTITY FULL;
      INSERT INTO visits VALUES ('gone')""";

  @TempDir Path directory;
  private final Cluster cluster = new Cluster(TestServices.kafka(), Map.of());
  private final Producer<byte[], byte[]> producer = cluster.producer(Duration.ofMinutes(1));

  @AfterEach
  void disconnect() {
    producer.close();
    cluster.close();
  }

  @Test
  void theTablesEqualTheDatabaseThatDebeziumReads() throws Exception {
    try (SourceDatabaseFixture shop = new SourceDatabaseFixture(directory, ITEMS, "")) {
      String server = shop.project.name + "db";
      createTopics(1, server + ".public.items", server + ".public.visits", server + ".transaction");
      shop.project
          .define(
              "time_zone: Asia/Kolkata\nsources: {legacy: {debezium_topics: '"
                  + server
                  + "\\..*'}}")
          .serving();
      List<String> sent = new CopyOnWriteArrayList<>();
      try (DebeziumEngine<ChangeEvent<String, String>> engine = connector(shop, server, sent)) {
        new Thread(engine).start();
        await().atMost(Duration.ofMinutes(1)).until(() -> !sent.isEmpty());
        shop.sql(
            """
            INSERT INTO items VALUES
              (1, -12.50, 123456789012345678901234567890.123456789, '{1.25,NULL,-0.000000000000000000001}', 'NaN', '2024-02-29',
               '2024-03-31 02:30:00.000001', '1969-12-31 23:59:59.999', '2024-10-27 02:30:00.5+01', '24:00', '-1 year 2 mons 3 days -04:05:06.5',
               '{"a b","null",NULL,"","q\\"\\\\"}', '{2024-01-01}', '{"b": [1.50]}', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', true,
               %1$s, convert_to(%1$s, 'UTF8'), ARRAY(SELECT generate_series(1, 3000)))"""
                .formatted(LARGE),
            "INSERT INTO items (id, day, local, coarse, zoned, span) VALUES (2, 'infinity', 'infinity', 'infinity', 'infinity', '0'), (3, '-infinity', '-infinity', '-infinity', '-infinity', '30 hours'), (4, NULL, NULL, NULL, NULL, NULL)",
            "UPDATE items SET ok = false WHERE id = 1",
            "UPDATE items SET id = 11 WHERE id = 1",
            "DELETE FROM items WHERE id = 4",
            "ALTER TABLE items ADD note text, ALTER id TYPE bigint; INSERT INTO items (id, note) VALUES (5000000000, 'new')",
            "TRUNCATE visits; INSERT INTO visits VALUES ('a'), ('a'), ('b'); DELETE FROM visits WHERE ctid = '(0,1)'",
            "UPDATE visits SET page = 'last' WHERE page = 'b'");
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> sent.stream().anyMatch(value -> value.contains("\"page\":\"last\"")));
      }
      producer.flush();
      shop.run();

      assertThat(shop.project.rows("SELECT message FROM " + shop.project.name + "_meta.rejects"))
          .isEmpty();
      shop.assertMirrored("items", "visits");
    }
  }

  @Test
  void recordsWithoutSchemasAreTypedByTheirValuesAndBadOnesAreRejected() throws Exception {
    try (TestProject project = new TestProject(directory, "")) {
      String server = project.name + "db";
      String orders = server + ".inventory.orders";
      createTopics(3, orders);
      createTopics(1, server, server + ".shop.carts");
      project.define(
          "sources: {legacy: {debezium_topics: '%s.*'}}\ndatasets: {orders: {columns: {day: date, total: numeric}}}"
              .formatted(server));
      project.serving();
      send(
          server,
          null,
          "{'source': {}, 'databaseName': 'inventory', 'ddl': 'CREATE TABLE orders'}");
      project.sluice("run").expect(0);

      String envelope =
          "{'op': '%s', 'after': %s, 'source': {'connector': 'mysql', 'table': 'orders', 'ts_ms': %d}}";
      send(
          orders,
          "{'id': 1}",
          envelope.formatted(
              "c", "{'id': 1, 'day': 19782, 'total': 'NAN', 'size': 1, 'note': null}", 2000));
      send(
          orders,
          "{'id': 1}",
          envelope.formatted(
              "r", "{'id': 1, 'day': 19782, 'total': 'NAN', 'size': 1, 'note': null}", 9000));
      send(orders, "{'id': 2}", envelope.formatted("c", "{'id': 2, 'size': 2}", 2000));
      send(orders, "{'id': 2}", envelope.formatted("d", "null", 3000));
      send(orders, "{'id': 2}", null);
      send(orders, "{'id': 3}", "not JSON");
      project.sluice("run").expect(0);
      // Its clock is behind, but it comes later in the log.
      send(
          orders,
          "{'id': 1}",
          envelope.formatted(
              "u", "{'id': 1, 'day': 19782, 'total': '1.50', 'size': 1.5, 'note': 'x'}", 1000));
      send(
          orders,
          "{'id': 4}",
          envelope.formatted("u", "{'id': 4, 'note': '__debezium_unavailable_value'}", 4000));
      send(orders, null, envelope.formatted("t", "null", 5000));
      send(
          server + ".shop.carts",
          "{'id': '7'}",
          "{'op': 'c', 'after': '{\\'items\\': 2}', 'source': {'collection': 'carts'}}");
      project.sluice("run").expect(0);

      assertThat(
              project.rows(
                  "SELECT id, day, total, size, note, _valid_to IS NULL FROM orders_history ORDER BY id, _valid_from"))
          .containsExactly("1,2024-02-29,NaN,1,,f", "1,2024-02-29,1.50,1.5,x,t", "2,,,2,,f");
      assertThat(project.value("SELECT id, document -> 'items' FROM carts")).isEqualTo("7,2");
      assertThat(project.sluice("rejects", "orders", "--csv").expect(0).out())
          .contains(
              "no change event",
              "topic " + orders + ", partition",
              "not JSON",
              "no earlier row",
              "several partitions")
          .hasLineCount(4);

// A column that comes later is no value that the earlier records have left out.
for (String row : List.of("'note': 'large'", "'note': '__debezium_unavailable_value', 'size': 2", "'note': 'large', 'size': 2, 'added': 3")) {
send(orders, "{'id': 5}", envelope.formatted("u", "{'id': 5, " + row + "}", 6000));
}
project.sluice("run").expect(0);
assertThat(project.value("SELECT count(*) FROM " + project.name + "_meta.rejects")).isEqualTo("3");
    }
  }

  private DebeziumEngine<ChangeEvent<String, String>> connector(
      SourceDatabaseFixture shop, String server, List<String> sent) {
    Map<String, String> address = new Database(shop.url, "public", ZoneOffset.UTC).driverSettings();
    Properties settings = new Properties();
    Map.of(
            "hostname",
            "PGHOST",
            "port",
            "PGPORT",
            "dbname",
            "PGDBNAME",
            "user",
            "user",
            "password",
            "password")
        .forEach((setting, key) -> settings.put("database." + setting, address.get(key)));
    Stream.of("name", "topic.prefix", "slot.name")
        .forEach(setting -> settings.put(setting, server));
    settings.putAll(
        Map.of(
            "connector.class",
            "io.debezium.connector.postgresql.PostgresConnector",
            "offset.storage",
            "memory",
            "plugin.name",
            "pgoutput",
            "skipped.operations",
            "none",
            "provide.transaction.metadata",
            "true",
            "interval.handling.mode",
            "string",
            "poll.interval.ms",
            "10"));
    Class<io.debezium.engine.format.Json> json = io.debezium.engine.format.Json.class;
    return DebeziumEngine.create(KeyValueHeaderChangeEventFormat.of(json, json, json))
        .using(settings)
        .notifying(
            event -> {
              ProducerRecord<byte[], byte[]> record =
                  new ProducerRecord<>(
                      event.destination(), bytes(event.key()), bytes(event.value()));
              event
                  .<String>headers()
                  .forEach(
                      header -> record.headers().add(header.getKey(), bytes(header.getValue())));
              var unused = producer.send(record);
              sent.add(String.valueOf(event.value()));
            })
        .build();
  }

  private void createTopics(int partitions, String... topics) {
    cluster.await(
        cluster
            .admin()
            .createTopics(
                Stream.of(topics).map(topic -> new NewTopic(topic, partitions, (short) 1)).toList())
            .all());
  }

  /** Takes JSON with single quotes. */
  private void send(String topic, String key, String value) throws Exception {
    producer
        .send(
            new ProducerRecord<>(
                topic,
                bytes(key == null ? null : key.replace('\'', '"')),
                bytes(value == null ? null : value.replace('\'', '"'))))
        .get();
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }
}
