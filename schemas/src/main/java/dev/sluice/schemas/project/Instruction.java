package dev.sluice.schemas.project;

/** What a row asks for. An insert of a known key changes it, and a mutate of a new one inserts. */
public enum Instruction {
  INSERT,
  MUTATE,
  DELETE
}
