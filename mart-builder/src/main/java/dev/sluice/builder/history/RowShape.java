package dev.sluice.builder.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.schemas.batch.Coverage;
import dev.sluice.schemas.batch.Cut;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.Definition;
import dev.sluice.schemas.row.Timestamps;
import dev.sluice.schemas.row.type.CopyText;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Compares and combines the rows of one dataset. Rows are canonical {@code COPY} text; one from an
 * earlier revision is shorter.
 */
public final class RowShape {
  private final ColumnType.Kind[] kinds;
  private final boolean[] tracked;
  private final boolean[] inKey;
  private final boolean[] listed;
  private final int keyEnd;

  public RowShape(Definition definition) {
    int width = definition.fields().size();
    kinds = new ColumnType.Kind[width];
    tracked = new boolean[width];
    inKey = new boolean[width];
    listed = new boolean[width];
    for (int id = 0; id < width; id++) {
      kinds[id] = definition.fields().get(id).type().kind();
      tracked[id] = definition.fields().get(id).tracked();
      inKey[id] = definition.key().contains(id);
      listed[id] = definition.fields().get(id).listed();
    }
    keyEnd = definition.key().stream().mapToInt(id -> id + 1).max().orElse(0);
  }

  /**
   * Appends a row's key: its key cells in the order of their ids, equal wherever their values are.
   */
  public void appendKey(byte[] row, int length, ByteWriter out) {
    Cells cells = new Cells(row, length);
    for (int id = 0; id < keyEnd; id++) {
      cells.next();
      if (inKey[id]) {
        cells.appendValueTo(out, kinds[id]);
        out.put('\t');
      }
    }
    out.truncate(out.size() - 1);
  }

  /** Returns a row in which only the given key is set. */
  public byte[] keyRow(byte[] key) {
    Cells cells = new Cells(key);
    ByteWriter out = new ByteWriter();
    for (int id = 0; id < keyEnd; id++) {
      if (inKey[id] && cells.next()) {
        cells.appendTo(out);
      } else {
        out.put(Cells.UNSET);
      }
      out.put('\t');
    }
    return withoutLastTab(out);
  }

  /** Returns the whole row after a patch; the same array if the patch changes no value. */
  public byte[] apply(byte @Nullable [] row, byte[] patch) {
    if (row != null && agrees(row, patch)) {
      return row;
    }
    if (setsAll(patch)) {
      return patch;
    }
    Cells old = new Cells(row == null ? Cells.NULL : row);
    Cells given = new Cells(patch);
    ByteWriter out = new ByteWriter(patch.length * 2);
    for (int id = 0; id < kinds.length; id++) {
      old.next();
      given.next();
      (given.isUnset() ? old : given).appendTo(out);
      out.put('\t');
    }
    return withoutLastTab(out);
  }

  /** Tells whether every cell that a patch sets has that value in the row. */
  public boolean agrees(byte[] row, byte[] patch) {
    return compare(row, patch, false);
  }

  /** Tells whether two rows are the same version. */
  boolean sameTracked(byte[] row, byte[] other) {
    return compare(row, other, true);
  }

  /** Returns a row with the fields outside a coverage unset. */
  public static byte[] restrict(byte[] row, Coverage coverage) {
    Cells cells = new Cells(row);
    ByteWriter out = new ByteWriter(row.length + 16);
    for (int id = 0; id < coverage.width(); id++) {
      cells.next();
      if (coverage.has(id)) {
        cells.appendTo(out);
      } else {
        out.put(Cells.UNSET);
      }
      out.put('\t');
    }
    return withoutLastTab(out);
  }

  /**
   * Tells whether a version that a patch opens would tell all about that patch: its name and time
   * point to the delivery, and the patch sets just the fields that the delivery covers.
   */
  public boolean isRegular(Stamp stamp, byte[] patch, Delivery delivery) {
    if (stamp.line() != 0 || (delivery.traits().namesake() && stamp.time() != delivery.time())) {
      return false;
    }
    Coverage coverage = delivery.traits().coverage();
    if (coverage.width() == kinds.length && coverage.lacking().isEmpty()) {
      return setsAll(patch);
    }
    Cells cells = new Cells(patch);
    for (int id = 0; id < kinds.length; id++) {
      cells.next();
      if (cells.isUnset() == coverage.has(id)) {
        return false;
      }
    }
    return true;
  }

  /** Tells whether a patch sets every field but those of dropped columns. */
  public boolean setsAllListed(byte[] patch) {
    Cells cells = new Cells(patch);
    for (boolean needed : listed) {
      cells.next();
      if (needed && cells.isUnset()) {
        return false;
      }
    }
    return true;
  }

  /** Tells whether a row outlasts a cut. */
  public boolean spares(Cut cut, byte[] row) {
    return cut.spared()
        .filter(
            spared ->
                agrees(
                    row,
                    ("\\U\t".repeat(spared.field()) + CopyText.cell(spared.value()))
                        .getBytes(UTF_8)))
        .isPresent();
  }

  /** Returns the row with a time in a field, unless that has a value. */
  public byte[] marked(byte[] row, int field, long time) {
    String before = "\\U\t".repeat(field);
    String utc = Timestamps.utc(time);
    return agrees(row, (before + "\\N").getBytes(UTF_8))
        ? apply(
            row,
            (before + (kinds[field] == ColumnType.Kind.TIMESTAMP ? utc.replace("+00", "") : utc))
                .getBytes(UTF_8))
        : row;
  }

  public boolean setsAll(byte[] patch) {
    return Cells.allSet(patch, kinds.length);
  }

  private boolean compare(byte[] row, byte[] other, boolean asVersions) {
    int firstDifference = Arrays.mismatch(row, other);
    if (firstDifference < 0) {
      return true;
    }
    Cells left = new Cells(row);
    Cells right = new Cells(other);
    right.skipBefore(firstDifference);
    for (int id = left.skipBefore(firstDifference); id < kinds.length; id++) {
      left.next();
      right.next();
      boolean counts = asVersions ? tracked[id] : !right.isUnset();
      if (counts && !left.sameValue(right, kinds[id])) {
        return false;
      }
    }
    return true;
  }

  private static byte[] withoutLastTab(ByteWriter out) {
    out.truncate(out.size() - 1);
    return out.toArray();
  }
}
