package dev.sluice.cli.fault.rig;

import dev.sluice.catalog.Session;
import dev.sluice.cli.TestProject;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** Marts over all the flows, and what a user has built on Sluice's tables. It sends nothing. */
record JoinedMarts(Purchases purchases, Customers customers, Prices prices, Bank bank)
    implements Flow {
  private static final Map<String, String> QUERIES =
      Map.of(
          "spending",
              "SELECT c.city, count(*) AS purchases, sum(p.price) AS total FROM purchases f JOIN customers c ON c.id = f.customer JOIN prices p ON p.sku = f.sku GROUP BY c.city",
          "payments",
              "SELECT t.id, a.branch, t.amount FROM transfers t JOIN accounts a ON a.id = t.payer");

  static void define(TestProject project) {
    QUERIES.forEach((mart, query) -> project.write("marts/" + mart + ".sql", query));
  }

  static void buildOn(Session session) {
    session.execute(
        "CREATE VIEW my_prices AS SELECT sku, price FROM prices; CREATE INDEX my_index ON prices (price); GRANT SELECT ON spending TO PUBLIC");
  }

  @Override
  public String yaml() {
    return "";
  }

  @Override
  public Duration pace() {
    return Duration.ofMillis(100);
  }

  @Override
  public BooleanSupplier step(int number) {
    return () -> true;
  }

  @Override
  public long visible(Session snapshot) {
    return Long.MAX_VALUE;
  }

  @Override
  public List<String> inspect(Session snapshot) {
    return Rows.query(
            snapshot, "SELECT mart FROM " + snapshot.names().meta("marts") + " WHERE NOT stale")
        .stream()
        .map(row -> row.substring(1, row.length() - 1))
        .flatMap(
            mart ->
                Rows.same(
                    snapshot,
                    "torn: " + mart + " and its query",
                    "TABLE " + mart,
                    QUERIES.get(mart)))
        .toList();
  }

  @Override
  public Map<String, List<String>> expected() {
    Map<Integer, Customers.State> people = customers.replay(version -> {});
    Map<String, IntSummaryStatistics> spending = new TreeMap<>();
    for (Purchases.Purchase purchase : purchases.all) {
      Customers.State buyer = people.get(purchase.customer());
      Integer price = prices.current().get(purchase.sku());
      if (buyer != null && price != null) {
        spending
            .computeIfAbsent(Objects.toString(buyer.city(), ""), city -> new IntSummaryStatistics())
            .accept(price);
      }
    }
    return Map.of(
        "TABLE spending",
            spending.entrySet().stream()
                .map(
                    city ->
                        Rows.of(
                            city.getKey(), city.getValue().getCount(), city.getValue().getSum()))
                .toList(),
        "TABLE payments",
            bank.transfers.stream()
                .map(row -> Rows.of(row.id(), row.payer() % Bank.BRANCHES, row.amount()))
                .toList(),
        "SELECT count(*), to_regclass('my_index'), has_table_privilege('public', 'spending', 'SELECT') FROM my_prices",
            List.of(Rows.of(prices.current().size(), "my_index", "t")));
  }
}
