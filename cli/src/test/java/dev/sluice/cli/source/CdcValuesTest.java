package dev.sluice.cli.source;

import static dev.sluice.cli.source.SourceDatabaseFixture.LARGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.catalog.Names;
import dev.sluice.ingest.SharedData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real and awkward values, through a snapshot and through the log. */
class CdcValuesTest {
  /** Each line is a type and some of its values. */
  private static final String TYPES =
      """
      boolean | t | f
      smallint | -32768 | 7
      integer | -2147483648 | 2147483647
      bigint | -9223372036854775808 | 9223372036854775807
      numeric | NaN | Infinity | -Infinity | 1.500 | 123456789012345678901234567890.000000000000000000001
      numeric(10,2) | NaN | -0.01 | 5
      numeric(3,-2) | 12300
      real | NaN | -Infinity | 0.1 | -0 | 1e-45 | 3.4028235e38
      double precision | NaN | Infinity | 0.1 | 5e-324 | 1.7976931348623157e308 | 1e23
      money | -92233720368547758.08 | 1234.5
      text |  | \\N | __debezium_unavailable_value | blåbær 😀 "q" \\ end
      varchar(10) | ab
      char(5) | ab |\s
      "char" | x
      name | pg
      bytea | \\x | \\x00ff5c
      date | infinity | -infinity | 4713-01-01 BC | 0001-01-01 | 1582-10-10 | 99999-12-31
      time | 00:00 | 24:00 | 23:59:59.999999
      timetz | 24:00+00 | 10:00:00.5-15:59
      timestamp | infinity | -infinity | 0044-03-15 12:00 BC | 2024-03-31 02:30:00.000001 | 99999-12-31 23:59:59.999999
      timestamptz | infinity | -infinity | 1800-01-01 00:00+00 | 2024-10-27 02:30+01 | 0044-03-15 12:00+00 BC | 20000-01-01 00:00+00
      interval | 1 year 2 mons -3 days 04:05:06.000007 | -178000000 years | infinity | 100000 hours
      uuid | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      json | {"b": 1,  "a": [1.0], "a": "\\u0000"} | null
      jsonb | {"b": 1e30, "aa": [1.50, "x\\n"]} | null | "text" | ""
      jsonpath | $.a[*] ? (@ > 1)
      inet | 192.168.0.1 | ::1/64
      cidr | 10.0.0.0/8
      macaddr | 08:00:2b:01:02:03
      macaddr8 | 08:00:2b:01:02:03:04:05
      bit(3) | 101
      varbit |  | 0001
      point | (0.1,NaN)
      line | {1,-1,0}
      lseg | [(0,0),(1,1)]
      box | (1,1),(0,0)
      path | [(0,0),(1,1)] | ((0,0),(1,1),(2,0))
      polygon | ((0,0),(1,1),(2,0))
      circle | <(0,0),2>
      tsvector |  | 'a':1A 'b c':2
      tsquery | a & !b:*
      xml | <a b="c">d</a>
      int4range | empty | [1,5)
      int8range | (,5]
      numrange | (1.10,2.2)
      tsrange | [2024-01-01,infinity)
      tstzrange | [2024-01-01 00:00+01,)
      daterange | [2024-01-01,2024-02-01]
      int4multirange | {[1,2),[5,9)} | {}
      int8multirange | {[1,2)}
      nummultirange | {(1.5,2)}
      tsmultirange | {[2024-01-01,)}
      tstzmultirange | {[2024-01-01 00:00+01,)}
      datemultirange | {[2024-01-01,)}
      oid | 4294967295
      xid | 5
      xid8 | 5
      cid | 5
      tid | (1,2)
      pg_lsn | 16/B374D848
      pg_snapshot | 10:20:10,14
      txid_snapshot | 10:20:10,14
      regclass | pg_class
      regtype | integer
      int2vector | 1 2
      oidvector | 1 2
      refcursor | c
      integer[] | {} | {{1,2},{3,NULL}} | [0:1]={1,2}
      smallint[] | {1}
      text[] | {"a,b","NULL",NULL,"","q\\"\\\\"}
      numeric[] | {NaN,1.10,123456789012345678901234567890.1}
      timestamptz[] | {infinity,"2024-01-01 00:00+01"}
      interval[] | {"1 mon"}
      bytea[] | {"\\\\x00"}
      jsonb[] | {"{\\"a\\": 1}"}
      uuid[] | {a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}
      box[] | {(1,1),(0,0);(2,2),(1,1)}
      bit(2)[] | {01}
      mood | so so
      mood[] | {ok,"so so"}
      price | 1.5
      price[] | {1.5}
      pair | (1,"a b")
      pair[] | {"(1,x)"}
      """;

  @TempDir Path directory;

  @Test
  void everyBuiltInTypeArrivesEqualAndStaysSoThroughARecoveryAndANewSnapshot() throws Exception {
    List<List<String>> types = TYPES.lines().map(line -> List.of(line.split(" \\| ", -1))).toList();
    String columns =
        types.stream()
            .map(type -> Names.quote("a " + type.get(0)) + " " + type.get(0))
            .collect(joining(", "));
    String schema =
        """
        CREATE TYPE mood AS ENUM ('ok', 'so so'); CREATE TYPE pair AS (n int, t text); CREATE DOMAIN price AS numeric(6,2);
        CREATE TABLE keyed (id int PRIMARY KEY, %1$s);
        CREATE TABLE keyless (id int, %1$s); ALTER TABLE keyless REPLICA IDENTITY FULL"""
            .formatted(columns);
    try (SourceDatabaseFixture shop = new SourceDatabaseFixture(directory, schema, "")) {
      insert(shop, types, 0);
      shop.project.serving();
      shop.run();
      assertThat(shop.project.rows("SELECT message FROM " + shop.project.name + "_meta.rejects"))
          .isEmpty();
      shop.assertMirrored("keyed", "keyless");

      insert(shop, types, 10);
      shop.sql("DELETE FROM keyless WHERE id < 10", "UPDATE keyless SET id = -id");
      shop.run();
      shop.assertMirrored("keyed", "keyless");

      shop.project.sluice("recover").expect(0);
      assertThat(shop.project.sluice("disconnect", "shop").expect(0).out())
          .contains("replication slot", "publication");
      assertThat(shop.source.count("SELECT count(*) FROM pg_publication")).isZero();
      assertThat(shop.run().err()).contains("A new snapshot mends the tables");
      shop.assertMirrored("keyed", "keyless");
      assertThat(shop.project.value("SELECT count(*) FROM keyed_history")).isEqualTo("14");
      assertThat(
              shop.project.value(
                  "SELECT concat_ws(' ', pg_typeof(\"a interval\"), pg_typeof(\"a numeric[]\"), pg_typeof(\"a mood\")) FROM keyed LIMIT 1"))
          .isEqualTo("interval numeric[] text");
    }
  }

  @Test
  void northwindEqualsItsSourceAfterUpdatesAndDeletes() throws Exception {
    String dump = Files.readString(SharedData.path("northwind/northwind.sql"));
    try (SourceDatabaseFixture shop = new SourceDatabaseFixture(directory, dump, "")) {
      String[] tables =
          shop.source
              .query(
                  "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
                  row -> row.getString(1))
              .toArray(String[]::new);
      assertThat(tables).hasSize(14);
      shop.sql(
          "UPDATE categories SET picture = decode(" + LARGE + ", 'hex') WHERE category_id < 4");
      shop.project.serving();
      shop.run();
      shop.assertMirrored(tables);

      shop.sql(
          "UPDATE categories SET description = upper(description)",
          "UPDATE employees SET photo = '\\x00015c', notes = NULL WHERE employee_id = 3",
          "UPDATE products SET unit_price = unit_price * 1.1 WHERE category_id = 2",
          "DELETE FROM order_details WHERE order_id % 7 = 0; DELETE FROM orders WHERE order_id % 7 = 0",
          "INSERT INTO customer_demographics VALUES ('new', 'Made up')");
      shop.run();
      shop.assertMirrored(tables);
      assertThat(shop.project.value("SELECT count(*) FROM orders_history")).isEqualTo("830");
      shop.project.sluice("verify").expect(0);
    }
  }

  /**
   * Inserts a row for each type's first value, its second and so on, with NULL where it has none.
   */
  private static void insert(SourceDatabaseFixture shop, List<List<String>> types, int offset) {
    for (int row = 1; row <= 7; row++) {
      int place = row;
      String values =
          types.stream()
              .map(type -> place < type.size() ? shop.source.literal(type.get(place)) : "NULL")
              .collect(joining(", "));
      for (String table : List.of("keyed", "keyless")) {
        shop.sql("INSERT INTO %s VALUES (%d, %s)".formatted(table, offset + row, values));
      }
    }
  }
}
