package dev.sluice.cli.dido;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.StatisticsSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The translation of DiDo's files, and what is said about those that cannot be followed. */
class DidoConvertTest {
  private static final String SCHEMA = "kolomnaam;datatype;beschrijving\nid;integer;\nname;text;\n";

  @TempDir Path directory;
  private DidoFolder folder;

  @BeforeEach
  void describeASource() throws IOException {
    folder =
        new DidoFolder(directory)
            .config("SUPPLIERS: {shop: {items: {schema_file: items}}}")
            .source("items", SCHEMA);
  }

  @Test
  void theOldestLayoutHasItsDeliveriesInTheConfiguration() {
    folder.config(
        """
        PROJECT_NAME: Old
        SUPPLIERS:
          shop:
            schema_file: items
            delimiter: '|'
            delivery-1: {data_file: a.csv, levering_rapportageperiode: 2022-J1, encoding: latin_1}
            delivery-2: {data_file: /b.csv, levering_rapportageperiode: 2023-Q01}
            delivery-*: {data_check: no}
        LIMITS: {max_rows: 1_000}
        """);

    assertThat(converted("shop_old").deliveries())
        .map(
            entry ->
                String.join(
                    " ",
                    entry.place().label(),
                    entry.period().orElseThrow().identity(),
                    entry.read().encoding(),
                    entry.read().delimiter().orElseThrow(),
                    "" + entry.read().warnings(),
                    "" + entry.read().maxRows().orElseThrow()))
        .containsExactly(
            "root/data/shop/a.csv 2022 ISO-8859-1 | false 1000",
            "/b.csv 2023-Q1 UTF-8 | false 1000");
  }

  @Test
  void onlyTheChosenSuppliersAndDeliveriesAreTaken() {
    folder
        .config(
            "SUPPLIERS: {shop: {schema_file: items}, gone: {schema_file: nowhere}}\nSUPPLIERS_TO_PROCESS: '*'")
        .write(
            "root/data/delivery.yaml",
            """
            DELIVERIES: {shop: {delivery_2024-H1: {data_file: a.csv}, delivery_2024-H2: {data_file: 's3://bucket/b.csv'}}}
            SUPPLIERS_TO_PROCESS: [shop]
            DELIVERIES_TO_PROCESS: [delivery_2024-H2]
            SELECT:
            STATISTICS: {shop: {columns: [Name], max_categories: 3}}
            """);

    Dataset shop = converted("shop");

    assertThat(shop.deliveries())
        .map(entry -> entry.place().label())
        .containsExactly("s3://bucket/b.csv");
    assertThat(shop.statistics()).isEqualTo(new StatisticsSettings(List.of("name"), 3));
  }

  @Test
  void schemaAndMetaFilesAreReadAsASpreadsheetSavesThem() {
    folder
        .source(
            "items",
            "sep=,\r\nItems,,\r\n\r\nDatatype,\"KOLOMNAAM\",Beschrijving\r\ndate,day,a; b\r\n")
        .write("root/schemas/shop/items.meta.csv", "Attribuut\tWaarde\nCode bronbestand\tITEMS\n");

    assertThat(converted("shop_items").columns())
        .map(column -> column.name() + " " + column.type())
        .containsExactly("day date");
  }

  @Test
  void aDataDictionaryGivesTheColumns() {
    folder
        .config(
            """
            DATATYPES: {CHAR: text, NUMC: integer}
            SUPPLIERS:
              shop:
                schema_file: items
                data_dictionary:
                  schema_source: <P-Direkt>
                  data_dict: dictionary
                  merge_with: more.csv
                  columns: {kolomnaam: FIELDNAME, leverancier_kolomtype: TYPE, beschrijving: "Unnamed: 3"}
            """)
        .data(
            "dictionary.csv",
            "title\n\n;\nFIELDNAME;TYPE;DECIMALS;\n/BIC/Z Amount;NUMC;000002;Euro\n0COUNT;NUMC;0;\nKIND;CHAR;0;\n")
        .write(
            "root/schemas/shop/more.csv",
            "kolomnaam;domein\nbic_z_amount;\ncount;1:9\nkind;['{supplier}']\n");

    assertThat(converted("shop").columns())
        .map(
            column ->
                column.name()
                    + " "
                    + column.type()
                    + column.rules().max().orElse("")
                    + column.rules().values())
        .containsExactly("bic_z_amount numeric[]", "count integer9[]", "kind text[shop]");
  }

  @Test
  void renameRulesKeepTheirTextAndTheLastForAColumnCounts() {
    folder.deliveries(
        """
        RENAME_DATA:
          shop:
            <text>: {x: y}
            <integer>: {00000000: 1, '': 0, 'no': ~}
            name: {re: yes, '(\\w){,2}\\Z': '${HOME}\\g<1>'}
        """);

    List<Column> columns = converted("shop_items").columns();

    assertThat(columns.get(0).cleaning().rename())
        .isEqualTo(Map.of("00000000", "1", "", "0", "no", ""));
    assertThat(columns.get(1).cleaning().rename()).isEmpty();
    assertThat(columns.get(1).cleaning().rewrite())
        .isEqualTo(Map.of("([\\pL\\pN_]){0,2}\\z", "${HOME}\\1"));
  }

  @Test
  void whatHasNoEffectIsReportedWithItsLine() {
    folder
        .config(
            "SUPPLIERS: {shop: {items: {schema_file: items, primary_key: [id]}}}\nKILL_EXISTING_TABLES: yes\nLIMITS: {max_rows: 5}")
        .write(
            "config/.env", "POSTGRES_USER: loader\nPOSTGRES_PASSWORD: hush\nWORK_DIR: elsewhere\n")
        .source(
            "items",
            "kolomnaam;datatype;constraints;domein;beschrijving\nid;integer;UNIQUE;NOT NULL;\nname;text;;re: (?!x);\nday;text;;1:2;\n")
        .deliveries(
            "DELIVERIES: {shop: {delivery_2024-J: {data_file: a.csv, delimitter: ','}}}\nSTRIP_SPACE: {shop: [nmae]}\nHEADERS: {shpo: yes}\nHEADER: 1");

    assertThat(folder.convert().expect(0).err())
        .contains(
            "config.yaml, line 3, HOST: Is only an alias",
            "primary_key: Has no effect",
            "KILL_EXISTING_TABLES: Has no effect",
            "LIMITS: Has no effect: as in DiDo, it belongs in the delivery file",
            "line 2, id: The constraint 'UNIQUE' is not enforced",
            "The domein 'NOT NULL' is not checked",
            "The domein 're: (?!x)' is not checked",
            "The domein '1:2' is not checked",
            "delivery.yaml, line 1, DELIVERIES.shop.delivery_2024-J.delimitter: Has no effect",
            "'nmae' is in none",
            "HEADERS.shpo: Has no effect",
            "line 4, HEADER: Has no effect")
        .doesNotContain("hush");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DELIVERIES: {shop: {delivery_2024-J: {data_file: a.csv, code_bronbestand: items}}} | 'Code bronbestand' is ITEMS
          DELIVERIES: {shop: {delivery_2024-Q9: {data_file: a.csv}}} | the quarters of 2024 run from 1 to 4
          DELIVERIES: {shop: {delivery_2024-M9: {data_file: a}, delivery_2024-M09: {data_file: b}}} | the same period as delivery_2024-M9
          DELIVERIES: {shop: {delivery_2024-J: {}}} | 'data_file' is missing
          DELIVERIES: {shop: {itmes: {delivery_2024-J: {}}}} | projects in config.yaml are: items
          DELIVERIES: {shpo: {}} | no such supplier
          DELIVERIES: {shop: {delivery_2024-J: {data_file: a, data_encoding: klingon}}} | name an encoding
          DELIVERIES: {shop: {delivery_2024-J: {data_file: a, delivery_type: {mode: mutate, mutation_key: x}}}} | 'x' is not in the schema file
          SELECT: {shop: {nmae: [a]}} | Cannot select rows
          RENAME_DATA: {shop: {name: {re: yes, '(?<=a)b': c}}} | no lookaround
          """)
  void aDeliveryFileThatCannotBeFollowedIsRefusedWithItsLine(String yaml, String message) {
    assertThat(folder.deliveries(yaml).convert().expect(2).err())
        .contains("delivery.yaml, line 1", message);
    assertThat(directory.resolve("sluice.yaml")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kolomnaam;datatype;beschrijving/a;varchar(10); | line 2: Cannot use the datatype
          kolomnaam;datatype;beschrijving/a;; | line 2: There is no datatype
          kolomnaam;datatype;beschrijving/a;text;/A ;text; | line 3: Cannot use
          kolomnaam;datatype;beschrijving/sysdatum;text; | line 2: Cannot use
          kolomnaam;datatype;beschrijving;colour/a;text;;red | Unknown column
          kolomnaam;datatype/a;text | The header lacks
          """)
  void soIsASchemaFile(String lines, String message) {
    assertThat(folder.source("items", lines.replace('/', '\n')).convert().expect(2).err())
        .contains("items.schema.csv", message);
  }

  private Dataset converted(String dataset) {
    folder.convert().expect(0);
    return folder.project.project().dataset(dataset);
  }
}
