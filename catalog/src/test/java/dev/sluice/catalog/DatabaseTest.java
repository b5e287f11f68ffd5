package dev.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.TestServices;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.error.ConfigurationException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  @ParameterizedTest
  @CsvSource({
    "postgresql://app:s3cret@db:5433/shop?sslmode=require, postgresql://app@db:5433/shop",
    "postgres://app:s3cret%40x@db, postgresql://app@db/",
    "postgresql://app:s3cret@x@db/shop, postgresql://app@db/shop",
    "postgresql://app:s3cret?x@db/shop, postgresql://app@db/shop",
    "postgresql://db/shop?user=a@b&password=s3cret, postgresql://db/shop",
    "jdbc:postgresql://db/shop?password=s3cret, postgresql://db/shop"
  })
  void showsItsAddressWithoutThePassword(String given, String shown) {
    assertThat(new Database(given, "p", ZoneOffset.UTC).address()).isEqualTo(shown);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql://app:s3cret@db/shop",
        "jdbc:postgresql://app:s3cret@db:5432/shop",
        "postgresql://app:s3cret@db:port/shop"
      })
  void refusesAnotherKindOfAddressWithoutRepeatingIt(String address) {
    assertThatThrownBy(() -> new Database(address, "p", ZoneOffset.UTC))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageNotContaining("s3cret");
  }

  @ParameterizedTest
  @CsvSource({
    "-04:00, 2024-06-30 20:00:00-04",
    "+05:30, 2024-07-01 05:30:00+05:30",
    "UTC, 2024-07-01 00:00:00+00",
    "Europe/Oslo, 2024-07-01 02:00:00+02"
  })
  void aSessionIsInTheProjectsTimeZone(String zone, String printed) {
    try (Session session =
        new Database(TestServices.postgresUrl(), "p", ZoneId.of(zone)).connect()) {
      assertThat(
              session.query(
                  "SELECT timestamptz '2024-07-01 00:00Z'::text", row -> row.getString(1)))
          .containsExactly(printed);
    }
  }

  @Test
  void aCopyThatWasOnlyStartedStandsOrFallsWithItsTransaction() {
    try (Session session =
        new Database(TestServices.postgresUrl(), "p", ZoneOffset.UTC).connect()) {
      session.execute("CREATE TEMPORARY TABLE t (n integer PRIMARY KEY)");
      Consumer<String> start =
          lines -> session.startCopy("COPY t FROM STDIN", new ByteWriter().put(lines));
      session.atomically(
          () -> {
            start.accept("1\n");
            assertThatThrownBy(() -> session.atomically(() -> start.accept("2\n1\n")))
                .hasMessageContaining("duplicate key");
            for (String lines : List.of("3\n", "bad\n")) {
              assertThatThrownBy(
                      () ->
                          session.atomically(
                              (Runnable)
                                  () -> {
                                    start.accept(lines);
                                    throw new IllegalStateException("given up");
                                  }))
                  .hasMessage("given up");
            }
            start.accept("5\n");
          });

      assertThat(session.query("TABLE t", row -> row.getInt(1))).containsExactly(1, 5);
    }
  }

  @Test
  void aFailedInnerTransactionLeavesTheOuterOneIntact() {
    try (Session session =
        new Database(TestServices.postgresUrl(), "p", ZoneOffset.UTC).connect()) {
      session.execute("CREATE TEMPORARY TABLE t (n integer PRIMARY KEY)");
      session.atomically(
          () -> {
            session.execute("INSERT INTO t VALUES (1)");
            assertThatThrownBy(
                    () ->
                        session.atomically(() -> session.execute("INSERT INTO t VALUES (2), (1)")))
                .isInstanceOf(PostgresException.class);
            session.tentatively(() -> session.execute("INSERT INTO t VALUES (3)"));
          });

      assertThat(session.query("SELECT n FROM t", row -> row.getInt(1))).containsExactly(1);
    }
  }
}
