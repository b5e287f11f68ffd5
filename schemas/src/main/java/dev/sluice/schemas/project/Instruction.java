package dev.sluice.schemas.project;

import java.util.Map;

/** What a row asks for. An insert of a known key changes it, and a mutate of a new one inserts. */
public enum Instruction {
  INSERT,
  MUTATE,
  DELETE;

  /** Sluice's own words, in lower case. */
  public static final Map<String, Instruction> WORDS =
      Map.of("insert", INSERT, "mutate", MUTATE, "update", MUTATE, "delete", DELETE);
}
