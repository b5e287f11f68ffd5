package dev.sluice.ingest.dido;

import dev.sluice.schemas.project.ColumnType;
import java.util.List;
import java.util.Map;

/**
 * One row of a schema file: a column of the data.
 *
 * @param spelling its name before it was normalized
 * @param cells the row, with the name and the data type filled in
 */
record Attribute(
    String name, String spelling, ColumnType type, String place, Map<String, String> cells) {
  /** The columns of a schema file. */
  static final List<String> CELLS =
      List.of(
          "kolomnaam",
          "code_attribuut_sleutel",
          "code_attribuut",
          "code_bronbestand",
          "leverancier_kolomnaam",
          "leverancier_kolomtype",
          "leverancier_info_1",
          "leverancier_info_2",
          "datatype",
          "keytype",
          "constraints",
          "domein",
          "verstek",
          "positie",
          "avg_classificatie",
          "veiligheid_classificatie",
          "gebruiker_info_1",
          "gebruiker_info_2",
          "gebruiker_info_3",
          "kolom_expiratie_datum",
          "attribuut_datum_begin",
          "attribuut_datum_einde",
          "beschrijving");

  /** The kinds of rule in the cell {@code domein}. */
  enum Domain {
    NONE,
    LIST,
    REGEX,
    RANGE,
    UNKNOWN
  }

  String cell(String column) {
    return cells.getOrDefault(column, "");
  }

  Domain domain() {
    String rule = cell("domein");
    if (rule.isEmpty()) {
      return Domain.NONE;
    }
    if (rule.startsWith("[")) {
      return Domain.LIST;
    }
    if (rule.startsWith("re:")) {
      return Domain.REGEX;
    }
    return rule.matches("[^:]+:[^:]+") ? Domain.RANGE : Domain.UNKNOWN;
  }

  boolean isText() {
    return type.kind() == ColumnType.Kind.TEXT;
  }
}
