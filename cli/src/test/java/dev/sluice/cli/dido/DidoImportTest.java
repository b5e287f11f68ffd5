package dev.sluice.cli.dido;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.cli.TestProject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DiDo projects from their files to their views. */
class DidoImportTest {
  @TempDir Path directory;

  @Test
  void theExampleLoadsAsItStandsAndConvertsToTheSameProject() throws Exception {
    DidoFolder folder = example();
    TestProject project = folder.project;

    assertThat(folder.load().expect(0).out())
        .containsPattern("payroll_costs +2024-Q3 +loaded +6 +5")
        .contains("2024-Q3_costs_q3.csv");

    assertThat(
            project.rows(
                "SELECT * FROM payroll_costs_schema_data WHERE amount < 0 OR description LIKE '%ç%' ORDER BY 1"))
        .map(row -> row.replaceFirst(",20\\d\\d-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d,", ",NOW,"))
        .containsExactly(
            "6,PAYROLL_COSTS,2024-Q1,1970-01-01,9999-12-31,NOW,3,TRV,Correctie reiskosten,-96.10,2024-03-15,2024-03-15",
            "10,PAYROLL_COSTS,2024-Q2,1970-01-01,9999-12-31,NOW,2,EDU,Correctie cursus,-200.00,2024-06-03,2024-06-03",
            "14,PAYROLL_COSTS,2024-Q3,1970-01-01,9999-12-31,NOW,1,TRV,Reiskosten Curaçao,2240.90,2024-08-19,2024-08-30",
            "17,PAYROLL_COSTS,2024-Q3,1970-01-01,9999-12-31,NOW,4,SAL,Correctie salarissen,-1050.00,2024-09-25,2024-09-25");
    assertThat(
            project.value(
                "SELECT count(*) FROM payroll_costs_schema_data WHERE ends_on = '9999-12-31'"))
        .isEqualTo("9");
    assertThat(
            project.rows(
                "SELECT levering_rapportageperiode, row_number, column_name, code_attribuut, code_datakwaliteit FROM payroll_costs_datakwaliteit_data ORDER BY 1, 5"))
        .containsExactly(
            "2024-Q1,0,,0,-1",
            "2024-Q2,0,,0,-1",
            "2024-Q2,5,kind,1,1",
            "2024-Q3,0,,0,-1",
            "2024-Q3,3,amount,3,6");
    assertThat(
            project.rows(
                "SELECT levering_rapportageperiode_volgnummer, levering_leveringsdatum, levering_aantal_records, data_filenaam FROM payroll_costs_levering_data"))
        .containsExactly(
            "1,2024-04-03,6,costs_q1.csv",
            "2,2024-07-02,6,costs_q2.csv",
            "3,2024-10-04,5,costs_q3.csv");
    assertThat(
            project.rows(
                "SELECT office_id, desks, levering_rapportageperiode, record_datum_begin, record_datum_einde FROM register_offices_schema_data ORDER BY 1, 4"))
        .containsExactly(
            "1,40,2024-I,1970-01-01,9999-12-31",
            "2,25,2024-I,1970-01-01,2024-05-31",
            "2,32,2024-M5,2024-06-01,9999-12-31",
            "3,12,2024-I,1970-01-01,2024-05-31",
            "4,10,2024-M5,2024-06-01,9999-12-31");
    assertThat(
            project.value(
                """
            SELECT (SELECT sum(desks) FROM show_register_at('2024-05-31 23:00')), (SELECT count(DISTINCT bronbestand_recordnummer) FROM show_history_of_register(2)),
                   col_description('payroll_costs_schema_data'::regclass, 7), (SELECT bronbestand_decimaal = ',' FROM payroll_costs_meta_data),
                   (SELECT code_attribuut_sleutel || datatype FROM payroll_costs_schema_description WHERE kolomnaam = 'office_id'),
                   to_regclass('ix_costs_office')"""))
        .isEqualTo("77,2,The office that bears the cost,t,PAYROLL_COSTS007integer,ix_costs_office");
    assertThat(folder.read("work/docs/payroll/2024-Q3_costs_q3.csv"))
        .contains("0;3;3;amount;6;", "onbekend", "1;0;0;;-1;Findings: 1");
    assertThat(folder.read("work/docs/payroll/2024-Q3_costs_q3.md"))
        .contains("| amount | 2024-Q2 | 6 | 0 | 6 | -200 | 41980 |");
    assertThat(project.sluice("status").expect(0).out())
        .contains("Dataset register_offices: mutation");
    project.sluice("verify").expect(0);

    folder.convert().expect(0);

    assertThat(project.sluice("run").expect(0).out()).contains("Skipped 5 deliveries");
    assertThat(project.sluice("dido", "convert").expect(2).err()).contains("--force");
  }

  @Test
  void aProjectGrowsFromInsertsToMutationsAndLoadsAPeriodAgainOnlyWhenForced() throws Exception {
    String first =
        "DELIVERIES:\n  shop:\n    delivery_2022-J1: {code_bronbestand: ITEMS, data_file: items.csv}\n";
    String headers = "HEADERS: {shop: yes}\n";
    DidoFolder folder =
        new DidoFolder(directory)
            .config(
                "PROJECT_NAME: stock\nSUPPLIERS: {shop: {schema_file: items}}\nSQL_SCRIPT: grants.yaml")
            .write(
                "root/sql/shop/grants.yaml",
                "AFFECTED_TABLES: [schema_data]\nSQL: {open: 'GRANT SELECT ON {schema}.{table} TO PUBLIC', wrong: 'CLUSTER {table}'}")
            .source("items", "kolomnaam;datatype;beschrijving\nid;integer;\nname;text;\n")
            .data("items.csv", "id;name\n1;a\n2;b\n")
            .deliveries(first + headers);
    TestProject project = folder.project;
    assertThat(folder.load().expect(0).err()).contains("SQL.wrong: Postgres refuses this");
    project
        .sluice(
            "sql",
            "CREATE VIEW mine AS SELECT id, name, record_datum_begin, record_datum_einde FROM shop_stock_schema_data")
        .expect(0);
    keepServing(folder);
    try (project) {
      String renamed = "RENAME_DATA: {shop: {name: {a: A}}}\n";
      folder
          .deliveries(first + headers + renamed + "ENFORCE_IMPORT_IF_TABLE_EXISTS: yes")
          .load()
          .expect(0);
      assertThat(project.rows("SELECT id, name FROM mine ORDER BY 1"))
          .containsExactly("1,A", "2,b");

      folder
          .data("items.csv", "not even opened")
          .data(
              "m_20221201-20230206.csv",
              "type;id;name;size\nmutate;1;c;7\nDELETE;2;;\nmangle;3;d;\n")
          .source(
              "items", "kolomnaam;datatype;beschrijving\nid;bigint;\nsize;integer;\nname;text;\n")
          .deliveries(
              first
                  + "    delivery_2023-A17: {data_file: m_20221201-20230206.csv, delivery_type: {mode: mutation, mutation_key: id, mutation_instructions: [type]}}\n"
                  + headers);
      assertThat(folder.load().expect(0).out()).contains("Skipped shop_stock 2022-J1");
      assertThat(project.rows("SELECT * FROM mine ORDER BY 1, 3"))
          .containsExactly(
              "1,A,1970-01-01,2023-01-31",
              "1,c,2023-02-01,9999-12-31",
              "2,b,1970-01-01,2023-01-31");
      assertThat(
              project.rows(
                  "SELECT column_name, code_datakwaliteit FROM shop_stock_datakwaliteit_feit_data WHERE code_datakwaliteit > 0"))
          .containsExactly("type,7");
      assertThat(
              project.value(
                  "SELECT has_table_privilege('public', 'shop_stock_schema_data', 'SELECT'), size FROM show_shop_at('2024-01-01')"))
          .isEqualTo("t,7");

      folder.deliveries(first + headers).load().expect(0);
      project.sluice("undo", "shop_stock", "2023-A17").expect(0);
      assertThat(project.rows("SELECT * FROM mine ORDER BY 1"))
          .containsExactly("1,A,1970-01-01,9999-12-31", "2,b,1970-01-01,9999-12-31");
      project.sluice("verify").expect(0);
    }
  }

  @Test
  void cellsAreCleanedAndCheckedAsDidoDocuments() throws Exception {
    DidoFolder folder =
        new DidoFolder(directory)
            .config(
                "SUPPLIERS: {shop: {cells: {schema_file: cells}, sheet: {schema_file: sheet}, many: {schema_file: sheet}}}\nSNAPSHOTS: {zip: yes}")
            .source(
                "cells",
                """
                kolomnaam;datatype;constraints;domein;beschrijving
                n;integer;NOT NULL;1:5;
                e_naam;text;NOT NULL;;
                tags;text;;['A','B',];
                code;text;;re: [0-9]+;
                x;decimal;;[1:7];
                flag;bool;;;
                region;text;;;
                absent;date;;;
                """)
            .source("sheet", "kolomnaam;datatype;domein;beschrijving\na;integer;1:2;\nb;text;;\n")
            .data(
                "cells.csv",
                """
                Region;N;2e naam;tags;code;x;flag
                N;1;a;A, B;1x;;yes
                N;9; ab ;A, C;x1;4.5E-03-;
                S;2;c;A;1;;no
                N;;d;A;1;one;no
                N;3
                """)
            .data("sheet.csv", "N,7\n")
            .data("head.csv", "1\n2\n3\n4\n5\nKEY;FIELDNAME\n;/B\n;A\n")
            .data("many.csv", "a;b\nx;\ny;\n")
            .deliveries(
                """
                DELIVERIES:
                  shop:
                    cells: {delivery_2024-M09: {data_file: cells.csv}}
                    many: {delivery_2024-J: {data_file: many.csv}}
                HEADERS: {shop: yes}
                SELECT: {shop: {region: [N]}}
                STRIP_SPACE: {shop: [tags]}
                RENAME_DATA: {shop: {e_naam: {re: true, a: b, b: c}, <decimal>: {re: true, '(.*)-': '-\\1'}}}
                LIMITS: {max_errors: 1}
                """)
            .write(
                "config/other.yaml",
                "DELIVERIES: {shop: {sheet: {delivery_2024-W2: {data_file: sheet.csv, header_file: head.csv, delimiter: ',', data_check: no}}}}");
    TestProject project = folder.project;

    assertThat(folder.load().expect(1).err())
        .contains("shop_many 2024-J is refused", "[1:7] is a list with no numeric");
    project.sluice("dido", "import", "-d", "other").expect(0);

    assertThat(
            project.rows(
                "SELECT n, e_naam, x, flag, absent FROM shop_cells_schema_data ORDER BY 1"))
        .containsExactly("1,b,,t,", "3,,,,", "9, cc ,-0.0045,,");
    assertThat(
            project.rows(
                "SELECT row_number, column_name, code_datakwaliteit FROM shop_cells_datakwaliteit_data WHERE code_datakwaliteit > 0 ORDER BY 1, code_attribuut"))
        .containsExactly("1,n,3", "1,tags,1", "1,code,8", "1,x,1", "3,n,2", "3,x,6", "4,e_naam,2");
    assertThat(
            project.value(
                "SELECT a, b, (SELECT min(code_datakwaliteit) || '/' || count(*) FROM shop_sheet_datakwaliteit_data) FROM shop_sheet_schema_data"))
        .isEqualTo("7,N,-3/2");
    assertThat(project.value("SELECT count(*) FROM shop_many_levering_data")).isEqualTo("0");
    assertThat(folder.read("work/docs/shop/shop_many_2024-J_many.csv")).contains("Findings: 2");
    assertThat(directory.resolve("work/done")).isDirectoryRecursivelyContaining("glob:**.zip");
  }

  @Test
  void aTableFillsASourceAndAServiceBringsItsMutations() throws Exception {
    HttpServer service =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String base = "http://127.0.0.1:" + service.getAddress().getPort();
    List<String> logins = new CopyOnWriteArrayList<>();
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      out.putNextEntry(new ZipEntry("mutations.csv"));
      out.write("type;id;street\nupdate;1;New\n".getBytes(UTF_8));
    }
    Map.of(
            "/accounts", "[{\"accountId\": 5}]".getBytes(UTF_8),
            "/deliveries",
                "[{\"deliveryId\": \"x\", \"deliverySource\": \"20240101\", \"deliveryTarget\": \"20240205\", \"downloadUrl\": \"%s/download\"}]"
                    .formatted(base)
                    .getBytes(UTF_8),
            "/download", zip.toByteArray())
        .forEach(
            (path, body) ->
                service.createContext(
                    path,
                    exchange -> {
                      logins.add(exchange.getRequestHeaders().getFirst("Authorization"));
                      exchange.sendResponseHeaders(200, body.length);
                      exchange.getResponseBody().write(body);
                      exchange.close();
                    }));
    DidoFolder folder =
        new DidoFolder(directory)
            .config("SUPPLIERS: {shop: {streets: {schema_file: streets}}}")
            .write("config/.env", "KEY: me\nSECRET: hush\n")
            .source("streets", "kolomnaam;datatype;beschrijving\nid;integer;\nstreet;text;\n")
            .deliveries(
                """
                DELIVERIES:
                  shop:
                    delivery_2024-I: {origin: {input: <table>, table_name: old}}
                    delivery_2024-M2:
                      origin: {input: <api>, source: streets, url_account: %1$s/accounts, url_delivery: %1$s/deliveries, start_date: 2024-01-01}
                      delivery_type: {mode: mutate, mutation_key: id, mutation_instructions: [type]}
                """
                    .formatted(base));
    TestProject project = folder.project;
    project
        .sluice(
            "sql",
            "CREATE SCHEMA %1$s; CREATE SCHEMA %1$s_legacy; CREATE TABLE %1$s_legacy.old AS SELECT 1 AS id, 'Old' AS street; CREATE TABLE %1$s.shop_streets_meta_data ()"
                .formatted(project.name))
        .expect(0);
    assertThat(folder.load().expect(2).err())
        .contains("shop_streets_meta_data: something of that name exists");
    project.sluice("sql", "DROP TABLE shop_streets_meta_data").expect(0);

    service.start();
    try {
      folder.load().expect(0);
    } finally {
      service.stop(0);
    }

    assertThat(
            project.rows(
                "SELECT street, record_datum_begin FROM shop_streets_schema_data ORDER BY 2"))
        .containsExactly("Old,1970-01-01", "New,2024-02-05");
    assertThat(logins).contains("Basic bWU6aHVzaA==");
    assertThat(folder.read("work/imported.yaml")).doesNotContain("hush");
  }

  /** Spares each command the start of a topology. */
  private static void keepServing(DidoFolder folder) throws IOException {
    folder.convert().expect(0);
    folder.project.serving();
    Files.delete(folder.project.directory.resolve("sluice.yaml"));
  }

  private DidoFolder example() throws IOException {
    DidoFolder folder = new DidoFolder(directory);
    Path example = Path.of(System.getProperty("sluice.root"), "examples", "dido");
    try (Stream<Path> files = Files.walk(example)) {
      for (Path file : files.filter(Files::isRegularFile).map(example::relativize).toList()) {
        if (file.startsWith("config") || file.startsWith("root")) {
          Files.createDirectories(directory.resolve(file).getParent());
          Files.copy(example.resolve(file), directory.resolve(file));
        }
      }
    }
    return folder.write(
        "config/config.yaml",
        folder.read("config/config.yaml").replace("SCHEMA: odl", "SCHEMA: " + folder.project.name));
  }
}
