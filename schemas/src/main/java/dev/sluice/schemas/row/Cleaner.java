package dev.sluice.schemas.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.Column;
import dev.sluice.schemas.project.ColumnType.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The steps before a cell is given its type: strip, nulls, decimal sign, rename and rewrite. */
final class Cleaner {
  private final boolean strip;
  private final byte[][] nulls;
  private final boolean decimalComma;
  private final Map<String, String> rename;
  private final List<Rewrite> rewrites;
  private final boolean chain;
  private final boolean spacesMatter;
  private final ByteWriter swapped = new ByteWriter();

  Cleaner(Column column, Kind kind, RowSettings settings) {
    strip = column.cleaning().strip();
    nulls = settings.nulls().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    decimalComma = Kinds.isNumber(kind) && settings.decimal().equals(Optional.of(","));
    rename = column.cleaning().rename();
    chain = column.cleaning().chain();
    rewrites =
        column.cleaning().rewrite().entrySet().stream()
            .map(entry -> rewrite(column, entry.getKey(), entry.getValue()))
            .toList();
    spacesMatter = Kinds.mayBeEmpty(kind) || kind == Kind.JSONB || kind == Kind.BYTEA;
  }

  /** Cleans a cell in place. Returns false if it is one of the {@code nulls}. */
  boolean clean(Cell cell, boolean json) {
    if (strip && !json) {
      cell.strip();
    }
    for (byte[] spelling : nulls) {
      if (cell.is(spelling)) {
        return false;
      }
    }
    if (decimalComma && !json) {
      swapSigns(cell);
    }
    boolean replaces = !rename.isEmpty() || !rewrites.isEmpty();
    if (replaces) {
      String text = cell.text();
      text = rename.getOrDefault(text, text);
      String original = text;
      for (Rewrite rewrite : rewrites) {
        text = chain || rewrite.matches(original) ? rewrite.apply(text) : text;
      }
      cell.set(text.getBytes(UTF_8));
    }
    if (!spacesMatter && (replaces || !strip)) {
      cell.strip();
    }
    return true;
  }

  /** Turns 1.234,5 into 1,234.5, and leaves n.a. for {@code rename} to find. */
  private void swapSigns(Cell cell) {
    swapped.truncate(0);
    byte[] bytes = swapped.put(cell.bytes, cell.from, cell.to).array();
    int size = swapped.size();
    for (int i = 0; i < size; i++) {
      if ((bytes[i] == ',' || bytes[i] == '.')
          && ((i > 0 && Character.isDigit(bytes[i - 1]))
              || (i + 1 < size && Character.isDigit(bytes[i + 1])))) {
        bytes[i] = (byte) (bytes[i] == ',' ? '.' : ',');
      }
    }
    cell.set(bytes, 0, size);
  }

  private static Rewrite rewrite(Column column, String regex, String replacement) {
    return Settings.read(
        column, "rewrite", regex, () -> new Rewrite(Pattern.compile(regex), replacement));
  }
}
