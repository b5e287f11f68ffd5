package dev.sluice.schemas.project;

import java.util.List;
import java.util.Optional;

/** One entry under {@code sources}. */
public sealed interface SourceSettings {
  String name();

  /** Returns what goes in front of the names of its datasets. */
  String prefix();

  /**
   * A database whose log is read.
   *
   * @param tables their names, with or without a schema; empty for all
   */
  record Cdc(String name, String prefix, String url, Optional<String> password, List<String> tables)
      implements SourceSettings {
    /** Leaves out the address, which may hold a password too. */
    @Override
    public String toString() {
      return name;
    }
  }

  /**
   * The topics of a Debezium deployment.
   *
   * @param topics a regular expression for their whole names
   */
  record DebeziumTopics(String name, String prefix, String topics) implements SourceSettings {}

  /**
   * A Singer tap.
   *
   * @param command the program and its arguments
   * @param schedule a cron expression
   */
  record Singer(String name, String prefix, List<String> command, Optional<String> schedule)
      implements SourceSettings {}
}
