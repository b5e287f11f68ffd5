package dev.sluice.ingest.draft;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.ingest.draft.ColumnGuess.Reading;
import dev.sluice.ingest.format.Formats;
import dev.sluice.ingest.format.LateCrsException;
import dev.sluice.ingest.format.RowSource;
import dev.sluice.ingest.format.Survey;
import dev.sluice.ingest.format.Unpacked;
import dev.sluice.ingest.origin.Origin;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.ColumnType.Kind;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ReadSettings;
import dev.sluice.schemas.project.ReadSettings.Format;
import dev.sluice.schemas.row.CellKind;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowReader;
import dev.sluice.schemas.row.RawRowWriter;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The entry under {@code datasets} for samples of one shape. Every row is read, so the samples
 * load.
 */
final class DatasetDraft {
  private static final Set<Kind> KEY_TYPES =
      Set.of(Kind.TEXT, Kind.INTEGER, Kind.BIGINT, Kind.UUID, Kind.DATE);
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  private record Field(String field, String column, ColumnGuess type, Optional<KeyGuess> key) {}

  private final List<Sample> samples;
  private final Survey survey;
  private final List<Field> fields = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();
  private long rows;
  private long unreadable;

  DatasetDraft(List<Sample> samples) throws IOException {
    this.samples = samples;
    survey = samples.get(0).survey();
    Set<String> taken = new HashSet<>(SYSTEM_COLUMNS);
    for (String field : survey.fields()) {
      if (!field.isBlank()) {
        String column = Spelling.column(field, "column_" + (fields.size() + 1), taken);
        boolean likelyKey =
            survey.format() != Format.LOG && KeyGuess.isLikely(column, fields.size());
        fields.add(
            new Field(
                field,
                column,
                new ColumnGuess(survey.format().isJson()),
                likelyKey ? Optional.of(new KeyGuess()) : Optional.empty()));
      }
    }
    if (fields.isEmpty()) {
      throw new RefusedException(
          "Cannot draft a dataset from " + samples.get(0).path() + ": it has no fields");
    }
    for (int file = 0; file < samples.size(); file++) {
      try {
        read(file, survey.read());
      } catch (LateCrsException e) {
        // That comes after the last feature.
      }
    }
  }

  /** Returns the lines below the dataset's name, without their common indent. */
  List<String> yaml() {
    String decimal = decimal();
    survey.remarks().forEach(remark -> lines.add("# " + remark));
    if (unreadable > 0) {
      lines.add(
          "# Rows of the samples that cannot be read: "
              + unreadable
              + ". `sluice check DATASET FILE` shows them.");
    }
    mode(decimal);
    lines.add("columns:");
    fields.forEach(field -> column(field, decimal));
    readSettings(decimal);
    deliveries();
    return lines;
  }

  private void read(int file, ReadSettings read) throws IOException {
    Origin origin = samples.get(file).origin();
    Dataset dataset = Survey.asText(fields.stream().map(Field::field).toList(), read);
    try (InputStream stored = origin.open();
        Unpacked content = Unpacked.of(stored, origin.name(), read);
        RowSource source = Formats.open(content, dataset, read)) {
      for (RawRowWriter out = new RawRowWriter(); source.next(out); rows++) {
        RawRowReader row = new RawRowReader(out.drain());
        if (row.next() && row.unreadable().isEmpty()) {
          see(row, source.layout(), file);
        } else {
          unreadable++;
        }
      }
    }
  }

  private void see(RawRowReader row, Layout layout, int file) {
    for (int i = 0; i < fields.size(); i++) {
      int cell = layout.columnCells().get(i);
      String text = cell == Layout.LACKING ? "" : row.text(cell).strip();
      if (!text.isEmpty()) {
        fields.get(i).type.see(text, row.kind(cell) == CellKind.JSON);
      }
      fields.get(i).key.ifPresent(key -> key.see(text, file));
    }
  }

  /** Returns the sign that the columns agree on where one needs it, or else an empty string. */
  private String decimal() {
    Set<String> signs =
        fields.stream().flatMap(field -> field.type.decimalSign().stream()).collect(toSet());
    boolean needed =
        signs.contains(",")
            || fields.stream()
                .anyMatch(
                    field -> field.type.decimalSign().isPresent() && !field.type.isPlainNumber())
            || fields.stream()
                .anyMatch(
                    field ->
                        !field.type.isPlainNumber()
                            && field
                                .type
                                .best(".", remark -> {})
                                .filter(reading -> reading.kind() == Kind.NUMERIC)
                                .isPresent());
    return signs.size() == 1 && needed ? signs.iterator().next() : "";
  }

  private void mode(String decimal) {
    Optional<Field> key =
        fields.stream()
            .filter(field -> field.key.filter(KeyGuess::isUnique).isPresent())
            .filter(
                field ->
                    field.type.nulls().isEmpty()
                        || field.type.best(decimal, remark -> {}).isEmpty())
            .filter(
                field -> KEY_TYPES.contains(kind(field, field.type.best(decimal, remark -> {}))))
            .filter(field -> rows > 1 || KeyGuess.isNamedLikeOne(field.column))
            .min(Comparator.comparing(field -> !KeyGuess.isNamedLikeOne(field.column)));
    if (key.isEmpty()) {
      lines.add("mode: append  # no column looks like a key, so every row is kept");
      return;
    }
    boolean versions =
        samples.size() == 1
            || (key.get().key.orElseThrow().returnsInLaterFiles()
                && samples.stream().allMatch(sample -> sample.period().isPresent()));
    lines.add(
        versions
            ? "mode: replace  # each file is the whole table: a key that it lacks is deleted"
            : "mode: mutation  # each file adds and changes rows; replace would also delete those that it lacks");
    lines.add(
        "mutation_key: [" + key.get().column + "]  # a guess: no sample has a value of it twice");
  }

  private Kind kind(Field field, Optional<Reading> reading) {
    // The coordinates of a feature may be in a system that only its file names.
    return survey.format() == Format.GEOJSON && field.field.equals("geometry")
        ? Kind.GEOMETRY
        : reading.map(Reading::kind).orElse(Kind.TEXT);
  }

  private void column(Field field, String decimal) {
    List<String> remarks = new ArrayList<>();
    Optional<Reading> reading = field.type.best(decimal, remarks::add);
    List<String> settings = new ArrayList<>();
    if (fields.stream()
        .anyMatch(other -> Survey.fills(other.field, field.column) != other.equals(field))) {
      settings.add("from: " + Spelling.yaml(field.field));
    }
    reading
        .flatMap(Reading::format)
        .ifPresent(format -> settings.add("format: " + Spelling.yaml(format)));
    if (reading.isPresent() && !field.type.nulls().isEmpty()) {
      settings.add(
          field.type.nulls().stream()
              .map(word -> Json.write(word) + ": \"\"")
              .collect(joining(", ", "rename: {", "}")));
    }
    String type = kind(field, reading).label();
    lines.add(
        "  "
            + field.column
            + ": "
            + (settings.isEmpty()
                ? type
                : "{type: " + type + ", " + String.join(", ", settings) + "}")
            + remarks.stream().map(remark -> "  # " + remark).collect(joining()));
  }

  private void readSettings(String decimal) {
    ReadSettings read = survey.read();
    Map<String, Optional<String>> settings = new LinkedHashMap<>();
    settings.put("format", read.format().map(format -> format.name().toLowerCase(Locale.ROOT)));
    settings.put(
        "encoding",
        Optional.of(read.encoding().toLowerCase(Locale.ROOT))
            .filter(name -> !name.equals("utf-8")));
    settings.put("header", Optional.of("false").filter(unused -> !read.header()));
    // With a header, the columns tell the delimiter, and another may come tomorrow.
    settings.put("delimiter", read.delimiter().filter(unused -> !read.header()));
    settings.put("pad", Optional.of("true").filter(unused -> read.pad()));
    settings.put("decimal", Optional.of(decimal).filter(sign -> !sign.isEmpty()));
    settings.put("records", read.records());
    settings.put("pattern", read.pattern());
    settings.put("sheet", read.sheet());
    List<String> given = new ArrayList<>();
    settings.forEach(
        (key, value) -> value.ifPresent(text -> given.add(key + ": " + Spelling.yaml(text))));
    if (!read.fields().isEmpty()) {
      given.add(
          read.fields().stream().map(Spelling::yaml).collect(joining(", ", "fields: [", "]")));
    }
    if (!given.isEmpty()) {
      lines.add("read: {" + String.join(", ", given) + "}");
    }
  }

  private void deliveries() {
    lines.add("deliveries:");
    Map<String, List<Sample>> byPattern =
        samples.stream()
            .collect(groupingBy(Sample::pattern, LinkedHashMap::new, Collectors.toList()));
    byPattern.forEach(
        (pattern, files) -> {
          if (files.size() > 1 && !pattern.startsWith("http")) {
            lines.add("  - file: " + Spelling.yaml(pattern));
          } else {
            for (Sample file : files) {
              lines.add("  - file: " + Spelling.yaml(file.path()));
              file.period().ifPresent(period -> lines.add("    period: " + period));
            }
          }
        });
  }
}
