package dev.sluice.ingest.singer.csv;

import com.fasterxml.jackson.core.JsonToken;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import dev.sluice.ingest.singer.protocol.Members;
import dev.sluice.ingest.singer.protocol.Shape;
import dev.sluice.ingest.singer.protocol.SingerJson;
import dev.sluice.ingest.singer.protocol.UniqueNames;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * One stream's file. The header has the first record's fields, then the schema's others. If it
 * grows after that, the file is written anew at the end.
 */
final class CsvFile {
  private final Path path;
  private final CsvStyle style;
  private final CsvWriter out;
  private final UniqueNames names = new UniqueNames(Integer.MAX_VALUE / 2, List.of());
  private final List<String> header = new ArrayList<>();
  private final List<String> cells = new ArrayList<>();
  private final Field root = new Field("");
  private Shape described = Shape.ANY;
  private int writtenWidth;

  /** A place in the records. It gets a column when it first needs one. */
  private final class Field {
    final String name;
    final Map<String, Field> members = new HashMap<>();
    int column = -1;

    Field(String name) {
      this.name = name;
    }

    Field member(String key) {
      return members.computeIfAbsent(
          key, absent -> new Field(equals(root) ? key : name + "__" + key));
    }

    int column() {
      if (column < 0) {
        column = header.size();
        header.add(style.text(names.take(name)));
        cells.add("");
      }
      return column;
    }
  }

  CsvFile(Path path, CsvStyle style) throws IOException {
    this.path = path;
    this.style = style;
    this.out = style.create(path);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing whole schemas for each row would be slow.
  void write(Members record, Shape shape) {
    Collections.fill(cells, "");
    fill(root, record, shape);
    if (shape != described) {
      described = shape;
      describe(root, shape);
    }
    if (writtenWidth == 0) {
      writtenWidth = header.size();
      write(out, header);
    }
    write(out, cells);
  }

  /** Completes the file, and waits until it is on disk. */
  void finish() throws IOException {
    out.close();
    if (header.size() == writtenWidth) {
      sync(path);
      return;
    }
    Path wider = path.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try (CsvReader<CsvRecord> narrow = style.open(path);
        CsvWriter writer = style.create(wider)) {
      write(writer, header);
      narrow.stream().skip(1).forEach(row -> write(writer, row.getFields()));
    }
    sync(wider);
    Files.move(wider, path, StandardCopyOption.ATOMIC_MOVE);
  }

  private void fill(Field parent, Members object, Shape shape) {
    for (int i = 0; i < object.size(); i++) {
      Field field = parent.member(object.name(i));
      Shape inner = shape.properties().getOrDefault(object.name(i), Shape.ANY);
      JsonToken token = object.token(i);
      if (token == JsonToken.START_OBJECT) {
        fill(field, new Members().read(object.text(i)), inner);
      } else if (token != JsonToken.VALUE_NULL || !inner.hasFields()) {
        cells.set(field.column(), cell(token, object.text(i)));
      }
    }
  }

  private String cell(JsonToken token, String text) {
    return switch (token) {
      case VALUE_STRING -> style.text(text);
      case VALUE_NULL -> "";
      case VALUE_TRUE, VALUE_FALSE, START_ARRAY -> PythonNotation.of(SingerJson.tree(text));
      default -> text;
    };
  }

  private static void describe(Field parent, Shape shape) {
    shape
        .properties()
        .forEach(
            (name, inner) -> {
              if (inner.isOnly(Shape.Type.OBJECT)) {
                describe(parent.member(name), inner);
              } else if (!inner.types().isEmpty()) {
                parent.member(name).column();
              }
            });
  }

  /** A lone empty cell is quoted, since readers pass over an empty line. */
  private void write(CsvWriter writer, List<String> row) {
    CsvWriter.CsvWriterRecord record = writer.writeRecord();
    for (int i = 0; i < Math.max(header.size(), 1); i++) {
      String cell = i < row.size() ? row.get(i) : "";
      record.writeField(cell.isEmpty() && header.size() > 1 ? null : cell);
    }
    record.endRecord();
  }

  private static void sync(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }
}
