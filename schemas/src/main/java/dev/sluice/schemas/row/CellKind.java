package dev.sluice.schemas.row;

/** What a source holds for one field of one record. The order is part of the chunk format. */
public enum CellKind {
  /** The record lacks the field. */
  ABSENT,
  /** The source's own null. */
  NULL,
  /** Text as people write it, or the content of a JSON string. */
  TEXT,
  /** A JSON number, boolean, array or object, as JSON text. */
  JSON
}
