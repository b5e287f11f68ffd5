package dev.sluice.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.project.ProjectFolder;
import dev.sluice.schemas.row.CellKind;
import dev.sluice.schemas.row.Layout;
import dev.sluice.schemas.row.RawRowReader;
import dev.sluice.schemas.row.RawRowWriter;
import dev.sluice.schemas.row.Reject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * All that a source gave.
 *
 * @param rows the cells of each readable row, by column and then the instruction
 */
record Reading(
    Layout layout,
    List<List<String>> rows,
    List<Long> lines,
    List<Reject> rejects,
    List<String> notes) {
  static final String ABSENT = "<absent>";
  static final String NULL = "<null>";

  /** Returns the dataset that the settings, as they stand in a YAML flow map, declare. */
  static Dataset dataset(String settings) throws IOException {
    Path folder = Files.createTempDirectory("project");
    Path file =
        Files.writeString(
            folder.resolve("sluice.yaml"), "name: p\ndatasets: {d: {" + settings + "}}");
    try {
      return ProjectFolder.read(folder, Map.of()).dataset("d");
    } finally {
      Files.delete(file);
      Files.delete(folder);
    }
  }

  static Reading of(String settings, String name, String content) throws IOException {
    return of(settings, name, content.getBytes(UTF_8));
  }

  static Reading of(String settings, String name, byte[] content) throws IOException {
    return of(dataset(settings), name, new ByteArrayInputStream(content));
  }

  static Reading of(String settings, Path file) throws IOException {
    return of(settings, file.getFileName().toString(), Files.readAllBytes(file));
  }

  static Reading of(Dataset dataset, String name, InputStream stored) throws IOException {
    try (Unpacked file = Unpacked.of(stored, name, dataset.read())) {
      Reading reading = of(Formats.open(file, dataset, dataset.read()));
      assertThat(file.digest()).hasSize(64);
      return reading;
    }
  }

  static Reading of(RowSource source) throws IOException {
    RawRowWriter out = new RawRowWriter();
    try (source) {
      for (int rows = 1; source.next(out); rows++) {
        assertThat(out.rows()).isEqualTo(rows);
      }
    }
    Layout layout = source.layout();
    List<Integer> cells = new ArrayList<>(layout.columnCells());
    if (layout.instructionCell() != Layout.LACKING) {
      cells.add(layout.instructionCell());
    }
    Reading reading =
        new Reading(
            layout, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), source.notes());
    for (RawRowReader row = new RawRowReader(out.drain()); row.next(); ) {
      reading.add(row, cells);
    }
    return reading;
  }

  /** Returns an input that repeats one character for ever after its start. */
  static InputStream endless(String start, char filler) {
    return new SequenceInputStream(
        new ByteArrayInputStream(start.getBytes(UTF_8)),
        new InputStream() {
          @Override
          public int read() {
            return filler;
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            Arrays.fill(target, offset, offset + length, (byte) filler);
            return length;
          }
        });
  }

  private void add(RawRowReader row, List<Integer> cells) {
    if (row.unreadable().isPresent()) {
      rejects.add(row.unreadable().get());
    } else {
      rows.add(cells.stream().map(cell -> cell(row, cell)).toList());
      lines.add(row.line());
    }
  }

  private static String cell(RawRowReader row, int cell) {
    return switch (cell == Layout.LACKING ? CellKind.ABSENT : row.kind(cell)) {
      case ABSENT -> ABSENT;
      case NULL -> NULL;
      case TEXT -> row.text(cell);
      case JSON -> "json:" + row.text(cell);
    };
  }
}
