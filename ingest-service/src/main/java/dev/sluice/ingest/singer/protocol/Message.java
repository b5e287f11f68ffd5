package dev.sluice.ingest.singer.protocol;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What a tap says. */
public sealed interface Message {
  /** Describes the stream's records from here on. The key may be empty. */
  record Schema(String stream, Shape shape, List<String> key) implements Message {}

  /** A RECORD, or a line of a BATCH. Its members hold only until the next message is read. */
  record Row(
      String stream,
      Members members,
      OptionalLong version,
      Optional<String> timeExtracted,
      OptionalLong sequence)
      implements Message {}

  /** Holds the value as it was written. */
  record State(String json) implements Message {}

  /** Says that the rows of this version are the whole table. */
  record ActivateVersion(String stream, long version) implements Message {}
}
