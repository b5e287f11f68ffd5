package dev.sluice.benchmarks;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A file of made-up rows. One seed gives the same rows in every format. */
record GeneratedFile(Path path, List<FileColumn> columns, Digest digest) {
  private static final DateTimeFormatter LOG_TIME =
      DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);

  /** Writes it in the format of its extension: csv, jsonl, or for requests log. */
  static GeneratedFile write(Path path, List<FileColumn> columns, long seed, long rows)
      throws IOException {
    String format = path.toString().replaceFirst(".*\\.", "");
    SplittableRandom random = new SplittableRandom(seed);
    Digest digest = Digest.EMPTY;
    try (Writer out = Files.newBufferedWriter(path)) {
      if (format.equals("csv")) {
        out.append(columns.stream().map(FileColumn::name).collect(joining(","))).append('\n');
      }
      for (long row = 0; row < rows; row++) {
        List<String> values =
            columns.stream().map(column -> column.values().apply(random)).toList();
        String csv = String.join(",", values);
        digest = digest.plus(Digest.of(csv));
        out.append(
                format.equals("csv")
                    ? csv
                    : format.equals("log") ? logLine(values) : json(columns, values))
            .append('\n');
      }
    }
    return new GeneratedFile(path, columns, digest);
  }

  String eachColumn(Function<FileColumn, String> item) {
    return columns.stream().map(item).collect(joining(", "));
  }

  private static String json(List<FileColumn> columns, List<String> values) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).json(values.get(i)))
        .collect(joining(",", "{", "}"));
  }

  private static String logLine(List<String> values) {
    return "%s - - [%s] \"%s\" %s %s"
        .formatted(
            values.get(0),
            LOG_TIME.format(Instant.parse(values.get(1))),
            values.get(2),
            values.get(3),
            values.get(4));
  }
}
