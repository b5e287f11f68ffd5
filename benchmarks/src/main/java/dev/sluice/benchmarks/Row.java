package dev.sluice.benchmarks;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/** A row of the workload's table. */
record Row(
    long id,
    int accountId,
    String name,
    String email,
    String city,
    String status,
    BigDecimal amount,
    int quantity,
    BigDecimal score,
    boolean active,
    LocalDate born,
    Instant updatedAt) {

  /**
   * A column of the table.
   *
   * @param asText SQL that spells its value as the CSV files do
   */
  record Column(String name, String type, String asText) {
    Column(String name, String type) {
      this(name, type, name + "::text");
    }
  }

  static final List<Column> COLUMNS =
      List.of(
          new Column("id", "bigint"),
          new Column("account_id", "integer"),
          new Column("name", "text"),
          new Column("email", "text"),
          new Column("city", "text"),
          new Column("status", "text"),
          new Column("amount", "numeric(12,2)"),
          new Column("quantity", "integer"),
          new Column("score", "double precision"),
          new Column("active", "boolean"),
          new Column("born", "date"),
          new Column("updated_at", "timestamptz", utcText("updated_at")));

  /** Returns SQL that spells a moment as {@link Instant} does. */
  static String utcText(String column) {
    return "to_char(" + column + " AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS\"Z\"')";
  }

  /** Returns a comma-separated list with an item for each column. */
  static String eachColumn(Function<Column, String> item) {
    return COLUMNS.stream().map(item).collect(joining(","));
  }

  static String columnDefinitions() {
    return eachColumn(column -> column.name() + " " + column.type());
  }

  /** Returns the values in column order. */
  List<Object> values() {
    return List.of(
        id, accountId, name, email, city, status, amount, quantity, score, active, born, updatedAt);
  }

  /** No value needs quoting. */
  String csv() {
    return values().stream().map(Object::toString).collect(joining(","));
  }

  Row changed() {
    return new Row(
        id,
        accountId,
        name,
        email,
        city,
        "amended",
        amount.add(BigDecimal.TEN),
        quantity,
        score,
        active,
        born,
        updatedAt.plus(Duration.ofDays(1)));
  }
}
