package dev.sluice.cli.fault.rig;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Session;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whole tables for days in any order, by upload and by command, and their undos. */
final class Prices implements Flow {
  static final int KEYS = 300;

  private static final int KEPT = 5;
  private static final String TABLE = "SELECT sku, price FROM prices";
  private static final String HISTORY =
      "SELECT sku, price, _valid_from::date, _valid_to::date FROM prices_history";

  private final Map<LocalDate, Map<Integer, Integer>> files = new ConcurrentHashMap<>();
  private final List<LocalDate> loaded = new ArrayList<>();
  private final Rig rig;
  private final Random random;
  private volatile int done;

  Prices(Rig rig, long seed) {
    this.rig = rig;
    random = new Random(seed);
  }

  @Override
  public String yaml() {
    return "  prices: {mode: replace, mutation_key: sku, columns: {sku: integer, price: integer}}\n";
  }

  @Override
  public Duration pace() {
    return Duration.ofSeconds(1);
  }

  @Override
  public BooleanSupplier step(int number) {
    BooleanSupplier attempt = loaded.size() > KEPT ? undo() : deliver();
    return () -> {
      done = attempt.getAsBoolean() ? number : done;
      return done == number;
    };
  }

  /** A step is acknowledged only once Postgres holds it. */
  @Override
  public long visible(Session snapshot) {
    return done;
  }

  /** Whichever deliveries the ledger calls loaded, table and history are those of just these. */
  @Override
  public List<String> inspect(Session snapshot) {
    List<LocalDate> days = snapshot.query(ledger(), row -> LocalDate.parse(row.getString(1)));
    return Stream.concat(
            Rows.compare(snapshot, TABLE, table(days)),
            Rows.compare(snapshot, HISTORY, history(days)))
        .map(difference -> "torn: " + difference)
        .toList();
  }

  @Override
  public Map<String, List<String>> expected() {
    return Map.of(
        TABLE,
        table(loaded),
        HISTORY,
        history(loaded),
        ledger(),
        loaded.stream().map(Rows::of).toList());
  }

  Map<Integer, Integer> current() {
    return latest(loaded);
  }

  private BooleanSupplier undo() {
    String day = loaded.remove(random.nextInt(loaded.size())).toString();
    return () -> rig.command("undo", "prices", day);
  }

  private BooleanSupplier deliver() {
    Map<Integer, Integer> file = new TreeMap<>();
    IntStream.range(0, KEYS)
        .filter(sku -> random.nextInt(20) > 0)
        .forEach(sku -> file.put(sku, sku + (random.nextInt(10) == 0 ? 1 : 0)));
    LocalDate day =
        Stream.generate(() -> LocalDate.ofEpochDay(random.nextInt(18_000)))
            .filter(free -> !files.containsKey(free))
            .findFirst()
            .orElseThrow();
    files.put(day, file);
    loaded.add(day);
    String csv =
        file.entrySet().stream()
            .map(row -> row.getKey() + "," + row.getValue() + "\n")
            .collect(joining("", "sku,price\n", ""));
    return random.nextInt(4) == 0
        ? () ->
            rig.command(
                "deliver",
                "prices",
                rig.project.write("prices.csv", csv).toString(),
                "--period",
                day.toString())
        : () -> rig.post("prices/deliveries?wait=true&period=" + day, day.toString(), csv, 200);
  }

  private String ledger() {
    return "SELECT delivery FROM "
        + rig.project.name
        + "_meta.deliveries WHERE dataset = 'prices' AND status = 'loaded'";
  }

  private Map<Integer, Integer> latest(List<LocalDate> days) {
    return days.stream().max(Comparator.naturalOrder()).map(files::get).orElse(Map.of());
  }

  private List<String> table(List<LocalDate> days) {
    return latest(days).entrySet().stream()
        .map(row -> Rows.of(row.getKey(), row.getValue()))
        .toList();
  }

  private List<String> history(List<LocalDate> days) {
    List<String> versions = new ArrayList<>();
    for (int sku = 0; sku < KEYS; sku++) {
      Integer price = null;
      LocalDate since = null;
      for (LocalDate day : new TreeSet<>(days)) {
        Integer next = files.get(day).get(sku);
        if (!Objects.equals(next, price)) {
          if (price != null) {
            versions.add(Rows.of(sku, price, since, day));
          }
          price = next;
          since = day;
        }
      }
      if (price != null) {
        versions.add(Rows.of(sku, price, since, null));
      }
    }
    return versions;
  }
}
