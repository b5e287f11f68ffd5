package dev.sluice.cli.fault.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.SluiceException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Dated events on a topic: late, partial and repeated ones, and deletes. */
final class Customers implements Flow {
  static final int KEYS = 200;

  /** Every step sets this customer's visits to its number. */
  private static final int COUNTER = KEYS;

  private static final int PARTITIONS = 3;
  private static final long START = 1_700_000_000;

  record State(String city, Integer visits) {}

  private record Event(String op, State given) {
    State after(State before) {
      if (!op.equals("mutate") || before == null) {
        return op.equals("delete") ? null : given;
      }
      return new State(
          given.city == null ? before.city : given.city,
          given.visits == null ? before.visits : given.visits);
    }
  }

  private final Map<Integer, NavigableMap<Long, Event>> events = new TreeMap<>();
  private final Rig rig;
  private final Random random;
  private final String topic;
  private final Producer<byte[], byte[]> producer;

  Customers(Rig rig, long seed, int replicas) {
    this.rig = rig;
    random = new Random(seed);
    topic = rig.project.name + ".events.customers";
    rig.kafka.await(
        rig.kafka
            .admin()
            .createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) replicas)))
            .all());
    producer = rig.kafka.producer(Duration.ofSeconds(5));
  }

  @Override
  public String yaml() {
    return "  customers: {mode: mutation, mutation_key: id, columns: {id: integer, city: text, visits: integer}}\n";
  }

  @Override
  public Duration pace() {
    return Duration.ofMillis(1200);
  }

  @Override
  public BooleanSupplier step(int number) {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    long now = START + number * 100L;
    for (int i = 0; i < 5; i++) {
      String city = "city" + random.nextInt(8);
      int visits = random.nextInt(3);
      Event event =
          switch (random.nextInt(6)) {
            case 0 -> new Event("delete", new State(null, null));
            case 1 -> new Event("mutate", new State(city, null));
            case 2 -> new Event("mutate", new State(null, visits));
            default -> new Event("insert", new State(city, visits));
          };
      records.add(add(random.nextInt(KEYS), now - random.nextInt(20_000), event));
    }
    records.add(records.get(0));
    records.add(add(COUNTER, now, new Event("insert", new State("nowhere", number))));
    return () -> {
      try {
        return records.stream().map(producer::send).toList().stream()
            .allMatch(sent -> rig.kafka.answers(sent, 5000));
      } catch (SluiceException unknownOutcome) {
        return false;
      }
    };
  }

  @Override
  public long visible(Session snapshot) {
    return snapshot.count("SELECT visits FROM customers WHERE id = " + COUNTER);
  }

  @Override
  public List<String> inspect(Session snapshot) {
    return Stream.concat(
            Rows.same(
                snapshot,
                "torn: a customer and its history",
                "SELECT id, city, visits FROM customers",
                "SELECT id, city, visits FROM customers_history WHERE _valid_to IS NULL"),
            Rows.none(
                snapshot,
                "doubled: versions of a customer overlap",
                "SELECT * FROM (SELECT id, _valid_to, lead(_valid_from) OVER (PARTITION BY id ORDER BY _valid_from) AS next FROM customers_history) v WHERE next < coalesce(_valid_to, 'infinity')"))
        .toList();
  }

  @Override
  public Map<String, List<String>> expected() {
    List<String> history = new ArrayList<>();
    Map<Integer, State> current = replay(history::add);
    return Map.of(
        "SELECT id, city, visits, extract(epoch FROM _valid_from)::bigint, extract(epoch FROM _valid_to)::bigint FROM customers_history",
        history,
        "SELECT id, city, visits FROM customers",
        current.entrySet().stream()
            .map(row -> Rows.of(row.getKey(), row.getValue().city, row.getValue().visits))
            .toList());
  }

  /** Hands over every version, and returns the current rows. */
  Map<Integer, State> replay(Consumer<String> versions) {
    Map<Integer, State> current = new TreeMap<>();
    events.forEach(
        (id, timeline) -> {
          State state = null;
          long since = 0;
          for (var event : timeline.entrySet()) {
            State next = event.getValue().after(state);
            if (!Objects.equals(next, state)) {
              if (state != null) {
                versions.accept(Rows.of(id, state.city, state.visits, since, event.getKey()));
              }
              state = next;
              since = event.getKey();
            }
          }
          if (state != null) {
            versions.accept(Rows.of(id, state.city, state.visits, since, null));
            current.put(id, state);
          }
        });
    return current;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  /** No two events of a key share a time, since ties follow arrival. */
  private ProducerRecord<byte[], byte[]> add(int id, long wantedTime, Event event) {
    NavigableMap<Long, Event> timeline = events.computeIfAbsent(id, unused -> new TreeMap<>());
    long time = wantedTime;
    while (timeline.putIfAbsent(time, event) != null) {
      time++;
    }
    String data =
        "\"id\": "
            + id
            + (event.given.city == null ? "" : ", \"city\": \"" + event.given.city + "\"")
            + (event.given.visits == null ? "" : ", \"visits\": " + event.given.visits);
    String json =
        "{\"op\": \"%s\", \"id\": \"%d@%d\", \"time\": \"%s\", \"data\": {%s}}"
            .formatted(event.op, id, time, Instant.ofEpochSecond(time), data);
    return new ProducerRecord<>(topic, random.nextInt(PARTITIONS), null, json.getBytes(UTF_8));
  }
}
