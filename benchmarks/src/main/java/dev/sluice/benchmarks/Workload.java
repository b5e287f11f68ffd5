package dev.sluice.benchmarks;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** A table, and the same table a day later. */
record Workload(Load first, Load second) {
  static Workload write(Generator generator, Path directory) throws IOException {
    Files.createDirectories(directory);
    Path first = directory.resolve("first.csv");
    Path second = directory.resolve("second.csv");
    LocalDate day = LocalDate.of(2025, 1, 1);
    return new Workload(
        new Load(
            Step.FIRST_LOAD,
            day,
            first,
            generator::first,
            Stream::empty,
            writeCsv(generator.first(), first),
            Digest.EMPTY),
        new Load(
            Step.SECOND_LOAD,
            day.plusDays(1),
            second,
            generator::second,
            generator::gone,
            writeCsv(generator.second(), second),
            Digest.of(generator.closed())));
  }

  List<Load> loads() {
    return List.of(first, second);
  }

  static Digest writeCsv(Stream<Row> rows, Path file) throws IOException {
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
      out.println(Row.eachColumn(Row.Column::name));
      Digest digest =
          rows.map(
                  row -> {
                    String line = row.csv();
                    out.println(line);
                    return Digest.of(line);
                  })
              .reduce(Digest.EMPTY, Digest::plus);
      if (out.checkError()) {
        throw new IOException("Cannot write " + file);
      }
      return digest;
    }
  }
}
