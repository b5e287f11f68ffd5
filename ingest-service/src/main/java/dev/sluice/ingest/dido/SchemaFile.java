package dev.sluice.ingest.dido;

import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the columns of a source, from its schema file or from a P-Direkt data dictionary. */
record SchemaFile(String supplier, MetaFile meta, Map<String, Setting> datatypes, Notes notes) {
  private static final int LINES_ABOVE_DICTIONARY = 3;
  private static final Set<String> ODL_COLUMNS =
      Set.of(
          "bronbestand_recordnummer",
          "code_bronbestand",
          "levering_rapportageperiode",
          "record_datum_begin",
          "record_datum_einde",
          "sysdatum");
  private static final Map<String, String> SYNONYMS =
      Map.of("decimal", "numeric", "bool", "boolean", "serial", "integer", "bigserial", "bigint");
  private static final List<String> TYPES =
      List.of(
          "integer",
          "bigint",
          "real",
          "double precision",
          "numeric",
          "decimal",
          "boolean",
          "bool",
          "date",
          "timestamp",
          "text",
          "serial",
          "bigserial");

  List<Attribute> read(Sheet sheet) {
    return attributes(
        sheet.file(), sheet.requiring(List.of("kolomnaam", "datatype", "beschrijving")).lines());
  }

  /**
   * Takes the schema from a dictionary.
   *
   * @param columns for each column of a schema file, the dictionary's column that fills it
   * @param addendum has the same rows, and its cells go first
   */
  List<Attribute> fromDictionary(
      Path project, String file, Map<String, Setting> columns, Optional<Sheet> addendum) {
    List<Sheet.Line> entries =
        Sheet.read(project, file, LINES_ABOVE_DICTIONARY)
            .requiring(columns.values().stream().map(Setting::text).toList())
            .lines();
    if (addendum.isPresent() && addendum.get().lines().size() != entries.size()) {
      throw new ConfigurationException(
          "%s: It has %d rows, and needs one for each of the %d in %s"
              .formatted(
                  addendum.get().file(), addendum.get().lines().size(), entries.size(), file));
    }
    List<Sheet.Line> lines = new ArrayList<>();
    for (Sheet.Line entry : entries) {
      Map<String, String> cells = new HashMap<>();
      columns.forEach((column, source) -> cells.put(column, entry.cell(source.text())));
      if (entry.cell("DECIMALS").matches("0*[1-9]\\d*")) {
        cells.put("datatype", "numeric");
      }
      addendum.ifPresent(sheet -> merge(sheet.lines().get(lines.size()), cells));
      lines.add(new Sheet.Line(entry.place(), cells));
    }
    return attributes(file, lines);
  }

  private static void merge(Sheet.Line addition, Map<String, String> cells) {
    String name = Sheet.normalize(addition.cell("kolomnaam"));
    String expected = Sheet.normalize(cells.getOrDefault("kolomnaam", ""));
    if (!name.isEmpty() && !expected.isEmpty() && !name.equals(expected)) {
      throw addition.error(
          "The row is for '%s', where the dictionary has '%s'; give both the same order"
              .formatted(name, expected));
    }
    addition
        .cells()
        .forEach(
            (column, cell) ->
                cells.merge(column, cell, (old, given) -> given.isEmpty() ? old : given));
  }

  private List<Attribute> attributes(String file, List<Sheet.Line> lines) {
    if (lines.isEmpty()) {
      throw new ConfigurationException(file + ": There are no columns; add a row for each");
    }
    Set<String> taken = new HashSet<>(ODL_COLUMNS);
    List<Attribute> attributes = new ArrayList<>();
    for (Sheet.Line line : lines) {
      Attribute attribute = attribute(line);
      if (attribute.name().isEmpty() || !taken.add(attribute.name())) {
        throw line.error(
            "Cannot use '%s' as kolomnaam: it needs a letter, and no other column, DiDo's own included, may be named '%s'"
                .formatted(attribute.spelling(), attribute.name()));
      }
      attributes.add(attribute);
    }
    return attributes;
  }

  private Attribute attribute(Sheet.Line line) {
    Map<String, String> cells = new HashMap<>();
    line.cells()
        .forEach(
            (column, cell) -> {
              if (!Attribute.CELLS.contains(column)
                  && !(column.startsWith("Unnamed: ") && cell.isEmpty())) {
                throw line.error(
                    "Unknown column '%s'. The choices are: %s"
                        .formatted(column, String.join(", ", Attribute.CELLS)));
              }
              cells.put(
                  column,
                  cell.startsWith("re:")
                      ? cell
                      : cell.replace("{supplier}", supplier)
                          .replace("{code_bronbestand}", meta.code()));
            });
    Sheet.Line filled = new Sheet.Line(line.place(), cells);
    String spelling =
        filled.cell(filled.cell("kolomnaam").isEmpty() ? "leverancier_kolomnaam" : "kolomnaam");
    String datatype = datatype(filled);
    cells.put("kolomnaam", Sheet.normalize(spelling));
    cells.put("datatype", datatype);
    return new Attribute(
        Sheet.normalize(spelling),
        spelling,
        ColumnType.parse(SYNONYMS.getOrDefault(datatype, datatype)),
        line.place(),
        cells);
  }

  private String datatype(Sheet.Line line) {
    Setting mapped = datatypes.get(line.cell("leverancier_kolomtype"));
    String datatype =
        (line.cell("datatype").isEmpty() && mapped != null ? mapped.text() : line.cell("datatype"))
            .toLowerCase(Locale.ROOT);
    if (datatype.isEmpty()) {
      throw line.error(
          "There is no datatype; fill it in, or list '%s' under DATATYPES in config.yaml"
              .formatted(line.cell("leverancier_kolomtype")));
    }
    if (!TYPES.contains(datatype)) {
      throw line.error(
          "Cannot use the datatype '%s': DiDo's are %s"
              .formatted(datatype, String.join(", ", TYPES)));
    }
    if (datatype.endsWith("serial")) {
      notes.add(
          line.place()
              + ": A "
              + datatype
              + " column takes the file's numbers; none are generated");
    }
    return datatype;
  }
}
