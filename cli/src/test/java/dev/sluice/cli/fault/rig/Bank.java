package dev.sluice.cli.fault.rig;

import dev.sluice.catalog.Database;
import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.error.UnreachableException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Transactions in a {@code cdc} source. Each adds a transfer, and moves its money. */
final class Bank implements Flow {
  static final int ACCOUNTS = 50;
  static final int BRANCHES = 4;

  record Transfer(int id, int payer, int payee, int amount) {}

  final List<Transfer> transfers = new ArrayList<>();
  final int[] balances = new int[ACCOUNTS];
  private final List<String> versions = new ArrayList<>();
  private final int[] changes = new int[ACCOUNTS];
  private final Random random;
  private final String url;
  private Session source;

  Bank(Rig rig, long seed) {
    random = new Random(seed);
    url = rig.wire.url(rig.project.name + "_bank");
    try (Session server = rig.connect()) {
      server.execute("CREATE DATABASE " + rig.project.name + "_bank");
    }
    connected()
        .execute(
            """
        CREATE TABLE accounts (id int PRIMARY KEY, branch int, balance int);
        CREATE TABLE transfers (id int PRIMARY KEY, payer int, payee int, amount int);
        INSERT INTO accounts SELECT n, n %% %d, 0 FROM generate_series(0, %d) n"""
                .formatted(BRANCHES, ACCOUNTS - 1));
    IntStream.range(0, ACCOUNTS).forEach(account -> book(account, 0));
  }

  @Override
  public String yaml() {
    return "sources:\n  bank: {cdc: '" + url + "'}\n";
  }

  @Override
  public Duration pace() {
    return Duration.ofMillis(900);
  }

  @Override
  public BooleanSupplier step(int number) {
    int payer = random.nextInt(ACCOUNTS);
    Transfer transfer =
        new Transfer(
            number,
            payer,
            (payer + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS,
            1 + random.nextInt(100));
    transfers.add(transfer);
    book(payer, -transfer.amount);
    book(transfer.payee, transfer.amount);
    return () -> {
      try {
        connected()
            .update(
                """
            WITH made AS (INSERT INTO transfers VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING *)
            UPDATE accounts a SET balance = balance + CASE a.id WHEN payer THEN -amount ELSE amount END
            FROM made WHERE a.id IN (payer, payee)""",
                number,
                payer,
                transfer.payee,
                transfer.amount);
        return true;
      } catch (PostgresException | UnreachableException unknownOutcome) {
        close();
        return false;
      }
    };
  }

  @Override
  public long visible(Session snapshot) {
    return snapshot.count("SELECT max(id) FROM transfers");
  }

  @Override
  public List<String> inspect(Session snapshot) {
    String bookings =
        "(SELECT payer AS id, -amount AS amount FROM transfers UNION ALL SELECT payee, amount FROM transfers UNION ALL SELECT id, 0 FROM accounts) b";
    return Stream.of(
            Rows.none(
                snapshot,
                "lost: a transfer",
                "SELECT count(*), max(id) FROM transfers HAVING count(*) < max(id)"),
            Rows.same(
                snapshot,
                "torn: a balance and its transfers",
                "SELECT id, balance FROM accounts",
                "SELECT id, sum(amount) FROM " + bookings + " GROUP BY 1"),
            Rows.same(
                snapshot,
                "torn: an account's versions and its transfers",
                "SELECT id, count(*) FROM accounts_history GROUP BY 1",
                "SELECT id, count(*) FROM " + bookings + " GROUP BY 1"))
        .flatMap(faults -> faults)
        .toList();
  }

  @Override
  public Map<String, List<String>> expected() {
    return Map.of(
        "SELECT id, payer, payee, amount FROM transfers",
            transfers.stream()
                .map(row -> Rows.of(row.id, row.payer, row.payee, row.amount))
                .toList(),
        "SELECT id, balance FROM accounts",
            IntStream.range(0, ACCOUNTS).mapToObj(id -> Rows.of(id, balances[id])).toList(),
        "SELECT id, row_number() OVER (PARTITION BY id ORDER BY _valid_from), balance FROM accounts_history",
            versions);
  }

  @Override
  public void close() {
    if (source != null) {
      source.abort();
      source = null;
    }
  }

  private void book(int account, int amount) {
    balances[account] += amount;
    versions.add(Rows.of(account, ++changes[account], balances[account]));
  }

  private Session connected() {
    source = source == null ? new Database(url, "public", ZoneOffset.UTC).connect() : source;
    return source;
  }
}
