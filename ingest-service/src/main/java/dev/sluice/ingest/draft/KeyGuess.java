package dev.sluice.ingest.draft;

import dev.sluice.ingest.delivery.SeenKeys;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a column could be the key: it has a value in each row, and none twice in a
 * file.
 */
final class KeyGuess {
  private static final String LIKE_A_KEY = "(.*_)?(key|code|sku|symbol|nr|no|number)|.*(id|nummer)";

  private @Nullable SeenKeys values = new SeenKeys();
  private boolean returns;

  /** Returns whether a column is worth the memory: by its name, or for being the first. */
  static boolean isLikely(String column, int position) {
    return position == 0 || isNamedLikeOne(column);
  }

  static boolean isNamedLikeOne(String column) {
    return column.matches(LIKE_A_KEY);
  }

  void see(String cell, int file) {
    if (values != null) {
      OptionalLong earlierFile = values.put(cell, file);
      returns |= earlierFile.isPresent();
      if (cell.isEmpty() || earlierFile.equals(OptionalLong.of(file))) {
        values = null;
      }
    }
  }

  boolean isUnique() {
    return values != null;
  }

  /** Returns whether a later file has a key of an earlier one, as versions of one table do. */
  boolean returnsInLaterFiles() {
    return returns;
  }
}
