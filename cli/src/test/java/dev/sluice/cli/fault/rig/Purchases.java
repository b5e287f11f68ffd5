package dev.sluice.cli.fault.rig;

import dev.sluice.catalog.Session;
import dev.sluice.schemas.codec.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Requests of facts over HTTP. They have no key, so a row that is applied twice shows twice. */
final class Purchases implements Flow {
  record Purchase(int request, int n, int size, int customer, int sku) {}

  final List<Purchase> all = new ArrayList<>();
  private final Rig rig;
  private final Random random;

  Purchases(Rig rig, long seed) {
    this.rig = rig;
    random = new Random(seed);
  }

  @Override
  public String yaml() {
    return "  purchases: {mode: append, columns: {request: integer, n: integer, size: integer, customer: integer, sku: integer}}\n";
  }

  @Override
  public Duration pace() {
    return Duration.ofSeconds(1);
  }

  @Override
  public BooleanSupplier step(int number) {
    StringBuilder body = new StringBuilder();
    int size = 2 + random.nextInt(12);
    for (int n = 0; n < size; n++) {
      Purchase row =
          new Purchase(
              number, n, size, random.nextInt(Customers.KEYS), random.nextInt(Prices.KEYS));
      all.add(row);
      body.append(Json.write(row)).append('\n');
    }
    return () -> rig.post("purchases/events", "request" + number, body.toString(), 202);
  }

  @Override
  public long visible(Session snapshot) {
    return snapshot.count("SELECT max(request) FROM purchases");
  }

  @Override
  public List<String> inspect(Session snapshot) {
    String requests =
        "SELECT request, size, count(*) FROM purchases GROUP BY 1, 2 HAVING count(*) ";
    return Stream.of(
            Rows.none(snapshot, "torn: a request", requests + "< size"),
            Rows.none(snapshot, "doubled: a request", requests + "> size"),
            Rows.same(
                snapshot,
                "torn: the ledger's count of purchases",
                "SELECT count(*) FROM purchases",
                "SELECT coalesce(sum(inserted), 0) FROM "
                    + snapshot.names().meta("deliveries")
                    + " WHERE dataset = 'purchases'"))
        .flatMap(faults -> faults)
        .toList();
  }

  @Override
  public Map<String, List<String>> expected() {
    return Map.of(
        "SELECT request, n, size, customer, sku FROM purchases",
        all.stream()
            .map(row -> Rows.of(row.request, row.n, row.size, row.customer, row.sku))
            .toList());
  }
}
