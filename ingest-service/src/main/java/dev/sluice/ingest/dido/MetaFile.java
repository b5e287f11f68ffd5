package dev.sluice.ingest.dido;

import dev.sluice.schemas.error.ConfigurationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A source's meta file: its attributes by their normalized names. */
record MetaFile(Map<String, String> attributes) {
  static final List<String> ATTRIBUTES =
      List.of(
          "code_bronbestand",
          "code_bronbestand_sleutel",
          "created_by",
          "bronbestand_beschrijving",
          "bronbestand_naamconventie",
          "bronbestand_leverancier",
          "bronbestand_formaat",
          "bronbestand_decimaal",
          "bronbestand_frequentielevering",
          "bronbestand_aantal_attributen",
          "bronbestand_gemiddeld_aantal_records",
          "bronbestand_voorlooprecord",
          "bronbestand_sluitrecord",
          "bronbestand_expiratie_datum",
          "bronbestand_datum_begin",
          "bronbestand_datum_einde",
          "reserve_1",
          "reserve_2",
          "reserve_3",
          "reserve_4",
          "reserve_5",
          "odl_version",
          "odl_version_date",
          "dido_version",
          "dido_version_date",
          "sysdatum");

  static MetaFile read(Sheet sheet, Notes notes) {
    Map<String, String> attributes = new HashMap<>();
    for (Sheet.Line line : sheet.requiring(List.of("attribuut", "waarde")).lines()) {
      String name = Sheet.normalize(line.cell("attribuut"));
      String value = line.cell("waarde");
      if (!ATTRIBUTES.contains(name)) {
        throw line.error(
            "Unknown attribute '%s'. The choices are: %s"
                .formatted(line.cell("attribuut"), String.join(", ", ATTRIBUTES)));
      }
      if (name.equals("bronbestand_decimaal") && !value.matches("[.,]?")) {
        throw line.error(
            "Cannot use '" + value + "' as the decimal sign: write a point or a comma");
      }
      if (name.matches("bronbestand_(voorloop|sluit)record")
          && value.matches("(?i)ja|j|yes|y|true")) {
        notes.add(
            line.place()
                + ": Has no effect: as in DiDo, no line is skipped. One that does not fit the columns is rejected");
      }
      attributes.put(name, value);
    }
    if (attributes.getOrDefault("code_bronbestand", "").isEmpty()) {
      throw new ConfigurationException(
          sheet.file() + ": The attribute 'Code bronbestand' is missing; add it");
    }
    return new MetaFile(attributes);
  }

  /** Returns an attribute, which is empty if the file lacks it. */
  String attribute(String name) {
    return attributes.getOrDefault(name, "");
  }

  String code() {
    return attribute("code_bronbestand");
  }

  String decimal() {
    return attribute("bronbestand_decimaal").equals(",") ? "," : ".";
  }
}
