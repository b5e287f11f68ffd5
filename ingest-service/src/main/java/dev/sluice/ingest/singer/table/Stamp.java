package dev.sluice.ingest.singer.table;

import dev.sluice.schemas.project.ColumnType.Kind;
import java.util.List;
import java.util.Locale;

/** The bookkeeping columns that a target adds to each row. */
public enum Stamp {
  EXTRACTED_AT,
  RECEIVED_AT,
  BATCHED_AT,
  DELETED_AT,
  SEQUENCE,
  TABLE_VERSION,
  SYNC_STARTED_AT,
  PRIMARY_KEY;

  static final String PREFIX = "_sdc_";

  private final String column = PREFIX + name().toLowerCase(Locale.ROOT);

  public String column() {
    return column;
  }

  public List<String> path() {
    return List.of(column);
  }

  Kind kind(Flavor flavor) {
    return switch (this) {
      case EXTRACTED_AT, RECEIVED_AT, BATCHED_AT -> flavor.moment();
      case DELETED_AT -> flavor == Flavor.PIPELINEWISE ? Kind.TEXT : flavor.moment();
      case SEQUENCE, TABLE_VERSION, SYNC_STARTED_AT -> Kind.BIGINT;
      case PRIMARY_KEY -> Kind.TEXT;
    };
  }
}
