package dev.sluice.cli.correction;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A file as a supplier sends it.
 *
 * @param serial makes its content differ from every other file's
 * @param columns those of {@code label} and {@code amount} that it has
 */
record SupplierFile(
    int serial, String name, Optional<Period> period, List<String> columns, List<Line> lines) {
  /** A period's name, and its start in microseconds. */
  record Period(String name, long start) {
    static Period of(String name, String firstDay) {
      return new Period(name, micros(LocalDate.parse(firstDay)));
    }
  }

  /** Which cell of a line cannot be read until the settings are lenient. */
  enum Flaw {
    NONE,
    KEY,
    AMOUNT
  }

  /** One row. An empty amount is NULL. */
  record Line(boolean delete, int id, String label, String amount, LocalDate day, Flaw flaw) {}

  static long micros(LocalDate day) {
    return TimeUnit.DAYS.toMicros(day.toEpochDay());
  }

  String deliveryName() {
    return period.map(Period::name).orElse(name);
  }

  String csv() {
    StringBuilder csv = new StringBuilder("op,id,day,");
    columns.forEach(column -> csv.append(column).append(','));
    csv.append("serial").append(serial).append('\n');
    for (Line line : lines) {
      csv.append(line.delete ? "delete," : "mutate,").append(line.flaw == Flaw.KEY ? "x" : "");
      csv.append(line.id).append(',').append(line.day).append(',');
      if (columns.contains("label")) {
        csv.append(line.label).append(',');
      }
      if (columns.contains("amount")) {
        csv.append(line.flaw == Flaw.AMOUNT ? "x" : "").append(line.amount).append(',');
      }
      csv.append('\n');
    }
    return csv.toString();
  }
}
