package dev.sluice.ingest.dido;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.Names;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.Definition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The eight tables that DiDo has for a source, as views on its dataset and on the ledger. */
record OdlViews(Session session, Supply supply, Definition definition) {
  static final String RECORD_NUMBER = "bronbestand_recordnummer";
  private static final String LOAD_TIME = "date_trunc('second', d.committed_at AT TIME ZONE 'UTC')";

  /** Returns the names of the views, which need no dataset yet. */
  static List<String> names(Supply supply) {
    return kinds(supply).stream()
        .flatMap(kind -> Stream.of(name(supply, kind, "data"), name(supply, kind, "description")))
        .toList();
  }

  List<View> all() {
    List<View> views = new ArrayList<>();
    for (String kind : kinds(supply)) {
      View data =
          switch (kind.replace("_feit", "")) {
            case "schema" -> rows();
            case "meta" -> meta();
            case "levering" -> deliveries(kind);
            default -> quality(kind);
          };
      views.add(data);
      views.add(description(kind, data));
    }
    return views;
  }

  View rows() {
    boolean keyed = definition.keyed();
    // A version has no place of its own to keep a number in, so its key and its start give one.
    String number =
        keyed
            ? "hash_record_extended(ROW(t.%s, _valid_from), 0) & %d"
                .formatted(Names.list(definition.keyFields()), Long.MAX_VALUE)
            : "t." + RECORD_NUMBER;
    String begin =
        "CASE WHEN isfinite(_valid_from) AND NOT d.opening THEN (_valid_from AT TIME ZONE 'UTC')::date ELSE '1970-01-01' END";
    List<View.Field> fields =
        new ArrayList<>(
            List.of(
                new View.Field(RECORD_NUMBER, "bigint", number, "Tells the record from all others"),
                code(),
                period("_delivery"),
                new View.Field(
                    "record_datum_begin",
                    "date",
                    keyed ? begin : "'1970-01-01'",
                    "The first day on which the record holds"),
                new View.Field(
                    "record_datum_einde",
                    "date",
                    keyed
                        ? "coalesce((_valid_to AT TIME ZONE 'UTC')::date - 1, '9999-12-31')"
                        : "'9999-12-31'",
                    "The last day on which the record holds"),
                loadTime()));
    for (Definition.Field field : definition.fields()) {
      fields.add(
          new View.Field(
              field.name(),
              field.type().toString(),
              "t." + Names.quote(field.name()),
              supply.attribute(field.name()).map(Attribute::cells).orElse(Map.of())));
    }
    return new View(
        name(supply, "schema", "data"),
        supply.meta().attribute("bronbestand_beschrijving"),
        fields,
        """
        FROM %s t LEFT JOIN (
          SELECT DISTINCT ON (delivery) delivery, committed_at, mutates IS FALSE AND valid_from = min(valid_from) OVER () AS opening
          %s ORDER BY delivery, id DESC) d ON d.delivery = t._delivery"""
            .formatted(
                keyed
                    ? session.names().history(supply.dataset())
                    : session.names().table(supply.dataset()),
                loaded()));
  }

  private View meta() {
    List<View.Field> fields = new ArrayList<>();
    for (String name : MetaFile.ATTRIBUTES) {
      String value =
          name.equals("bronbestand_aantal_attributen")
              ? Integer.toString(supply.attributes().size())
              : supply.meta().attribute(name);
      fields.add(
          name.equals("sysdatum")
              ? new View.Field(
                  name,
                  "timestamp",
                  "date_trunc('second', min(declared_at) AT TIME ZONE 'UTC')",
                  "When the dataset was made")
              : new View.Field(name, "text", session.literal(value), ""));
    }
    return new View(
        name(supply, "meta", "data"),
        "The meta file",
        fields,
        "FROM %s WHERE dataset = %s"
            .formatted(session.names().meta("definitions"), session.literal(supply.dataset())));
  }

  private View deliveries(String kind) {
    return new View(
        name(supply, kind, "data"),
        "One row for each loaded delivery",
        List.of(
            new View.Field(
                "levering_rapportageperiode_volgnummer",
                "bigint",
                "row_number() OVER (ORDER BY id)",
                "Its place in the order of loading"),
            period("delivery"),
            code(),
            new View.Field("created_by", "text", "created_by", "The role that imported it"),
            new View.Field(
                "levering_leveringsdatum",
                "date",
                "coalesce(received_on, (received_at AT TIME ZONE 'UTC')::date)",
                "When it was received"),
            new View.Field(
                "levering_goed_voor_verwerking",
                "boolean",
                "true",
                "Always true: a refused delivery has no row"),
            new View.Field("levering_reden_niet_verwerken", "text", "''", "Always empty"),
            new View.Field(
                "levering_verwerkingsdatum", "date", LOAD_TIME, "The day on which it was loaded"),
            new View.Field(
                "levering_aantal_records",
                "bigint",
                "rows_read - filtered - rejected",
                "The number of rows that were loaded"),
            new View.Field(
                "config_file", "text", "config_file", "The project's config.yaml at the time"),
            new View.Field(
                "data_filenaam",
                "text",
                "regexp_replace(origin, '.*/', '')",
                "The name of its file"),
            loadTime()),
        loaded());
  }

  private View quality(String kind) {
    return new View(
        name(supply, kind, "data"),
        "One row for each finding, and a summary for each delivery",
        List.of(
            new View.Field(RECORD_NUMBER, "bigint", "row_number", "The same as row_number"),
            code(),
            new View.Field(
                "row_number",
                "integer",
                "row_number",
                "The row's line, from 0 and without the header"),
            new View.Field(
                "column_name", "text", "column_name", "The column, if the finding is about one"),
            new View.Field(
                "code_attribuut",
                "text",
                "code_attribuut",
                "The column's place in the schema file, from 0"),
            new View.Field(
                "code_datakwaliteit",
                "integer",
                "code_datakwaliteit",
                "1 not in the list, 2 missing, 3 out of range, 6 wrong type, 7 wrong format, 8 no match, -1 summary, -3 not checked"),
            period("delivery"),
            loadTime()),
        "FROM (%s) d WHERE status = 'loaded'".formatted(new QualityQuery(session, supply).sql()));
  }

  private View description(String kind, View data) {
    String rows =
        IntStream.range(0, data.fields().size())
            .mapToObj(i -> describe(data.fields().get(i), i + 1))
            .map(
                cells ->
                    Attribute.CELLS.stream()
                        .map(cell -> session.literal(cells.getOrDefault(cell, "")))
                        .collect(joining(", ", "(", ")")))
            .collect(joining(", "));
    return new View(
        name(supply, kind, "description"),
        "One row for each column of " + data.name(),
        Attribute.CELLS.stream()
            .map(cell -> new View.Field(cell, "text", Names.quote(cell), ""))
            .toList(),
        "FROM (VALUES %s) cells (%s)"
            .formatted(rows, Attribute.CELLS.stream().map(Names::quote).collect(joining(", "))));
  }

  private Map<String, String> describe(View.Field field, int position) {
    MetaFile meta = supply.meta();
    String code = String.format(Locale.ROOT, "%03d", position);
    Map<String, String> cells = new HashMap<>(field.description());
    cells.values().removeIf(String::isEmpty);
    Map.of(
            "kolomnaam",
            field.name(),
            "datatype",
            field.type(),
            "avg_classificatie",
            "1",
            "veiligheid_classificatie",
            "1",
            "attribuut_datum_begin",
            meta.attribute("bronbestand_datum_begin"),
            "attribuut_datum_einde",
            meta.attribute("bronbestand_datum_einde"))
        .forEach(cells::putIfAbsent);
    cells.putAll(
        Map.of(
            "code_attribuut",
            code,
            "code_attribuut_sleutel",
            meta.code() + code,
            "code_bronbestand",
            meta.code(),
            "positie",
            Integer.toString(position)));
    return cells;
  }

  private String loaded() {
    return "FROM %s d LEFT JOIN %s USING (dataset, delivery) WHERE dataset = %s AND status = 'loaded'"
        .formatted(
            session.names().meta("deliveries"),
            session.names().meta("dido_deliveries"),
            session.literal(supply.dataset()));
  }

  private View.Field code() {
    return new View.Field(
        "code_bronbestand",
        "text",
        session.literal(supply.meta().code()),
        "The code of the source");
  }

  private static View.Field period(String value) {
    return new View.Field(
        "levering_rapportageperiode", "text", value, "The period of the delivery");
  }

  private static View.Field loadTime() {
    return new View.Field(
        "sysdatum", "timestamp", LOAD_TIME, "When the delivery was loaded, in UTC");
  }

  /**
   * DiDo once had other names for two of them, and a project in an older layout may know either.
   */
  private static List<String> kinds(Supply supply) {
    return Stream.of(
            "schema", "meta", "levering", "datakwaliteit", "levering_feit", "datakwaliteit_feit")
        .filter(kind -> supply.olderLayout() || !kind.endsWith("_feit"))
        .toList();
  }

  private static String name(Supply supply, String kind, String suffix) {
    return supply.dataset() + "_" + kind + "_" + suffix;
  }
}
