package dev.sluice.schemas.project;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** How much of its table a {@code replace} delivery may delete unasked: {@code max_deletes}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface DeleteLimit {
  DeleteLimit DEFAULT = new Share(0.5);

  boolean allows(long deleted, long tableRows);

  /** A share from 0 to 1. Tables of up to 100 rows are exempt, since they swing widely. */
  record Share(double share) implements DeleteLimit {
    private static final int SMALL_TABLE_ROWS = 100;

    @Override
    public boolean allows(long deleted, long tableRows) {
      return tableRows <= SMALL_TABLE_ROWS || (double) deleted / tableRows <= share;
    }
  }

  /** A number of rows. */
  record Count(long rows) implements DeleteLimit {
    @Override
    public boolean allows(long deleted, long tableRows) {
      return deleted <= rows;
    }
  }
}
