package dev.sluice.schemas.row;

import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.ReadSettings;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A dataset of one column, in Oslo's time zone, whose settings a test changes one by one. */
final class OneColumn {
  private static final ZoneId ZONE = ZoneId.of("Europe/Oslo");

  private final ColumnType type;
  private Optional<String> format = Optional.empty();
  private Optional<String> decimal = Optional.empty();
  private List<String> nulls = List.of();
  private Column.Cleaning cleaning = Column.Cleaning.DEFAULT;
  private Column.Rules rules = Column.Rules.NONE;
  private ReadSettings.Format source = ReadSettings.Format.CSV;
  private boolean postgis;

  OneColumn(String type) {
    this.type = ColumnType.parse(type);
  }

  OneColumn format(String pattern) {
    format = Optional.of(pattern);
    return this;
  }

  OneColumn decimal(String sign) {
    decimal = Optional.of(sign);
    return this;
  }

  OneColumn nulls(String... spellings) {
    nulls = List.of(spellings);
    return this;
  }

  OneColumn cleaning(boolean strip, Map<String, String> rename, Map<String, String> rewrite) {
    cleaning = new Column.Cleaning(strip, rename, rewrite);
    return this;
  }

  OneColumn between(String min, String max) {
    rules =
        new Column.Rules(
            false, Optional.of(min), Optional.of(max), List.of(), Optional.empty(), false);
    return this;
  }

  OneColumn values(String... values) {
    rules =
        new Column.Rules(
            false, Optional.empty(), Optional.empty(), List.of(values), Optional.empty(), false);
    return this;
  }

  OneColumn pattern(String regex) {
    rules =
        new Column.Rules(
            false, Optional.empty(), Optional.empty(), List.of(), Optional.of(regex), false);
    return this;
  }

  OneColumn source(ReadSettings.Format format) {
    source = format;
    return this;
  }

  OneColumn postgis() {
    postgis = true;
    return this;
  }

  void validate() {
    Normalizer.validate(column(), ZONE);
  }

  /** Returns the canonical text of a cell, or the code and message of its reject. */
  String read(String text) {
    return convert(writer -> writer.text(text));
  }

  String readJson(String json) {
    return convert(writer -> writer.json(json));
  }

  private String convert(Consumer<RawRowWriter> cell) {
    RawRowWriter writer = new RawRowWriter();
    writer.begin(1);
    cell.accept(writer);
    writer.end();
    Recorder out = new Recorder();
    new Normalizer(
            new Definition(
                "d",
                1,
                Mode.APPEND,
                List.of(new Definition.Field("c", type, true, true, postgis)),
                List.of()),
            new RowSettings(
                List.of(column()), Map.of(), Optional.empty(), decimal, nulls, ZONE.getId()),
            new Layout(source, List.of("c"), List.of(0), Layout.LACKING, ","))
        .normalize(writer.drain(), out);
    if (out.rejected.isEmpty()) {
      return out.rows().get(0);
    }
    Reject reject = out.rejected.get(0).reject();
    return reject.code() + ": " + reject.message();
  }

  private Column column() {
    return new Column("c", type, List.of(), format, false, true, Optional.empty(), cleaning, rules);
  }
}
