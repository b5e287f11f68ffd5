package dev.sluice.schemas.project;

import java.util.List;
import java.util.Optional;

/**
 * How a file is read: the {@code read} settings of a delivery's entry over those of its dataset.
 *
 * @param format empty to go by the file's extension
 * @param delimiter empty to take the one that splits the header into the dataset's columns
 * @param encoding the name of a character set
 * @param decimal the decimal sign, if the project names one
 * @param nulls cells that mean NULL
 * @param records the path of the array to unpack in a JSON document
 * @param pattern for logs: {@code common}, {@code combined} or a regular expression
 */
public record ReadSettings(
    Optional<Format> format,
    Optional<String> delimiter,
    boolean header,
    String encoding,
    Optional<String> decimal,
    List<String> nulls,
    Optional<String> records,
    Optional<String> pattern,
    long maxErrors,
    DeleteLimit maxDeletes) {

  public static final ReadSettings DEFAULT =
      new ReadSettings(
          Optional.empty(),
          Optional.empty(),
          true,
          "UTF-8",
          Optional.empty(),
          List.of(),
          Optional.empty(),
          Optional.empty(),
          0,
          DeleteLimit.DEFAULT);

  /** The kinds of file that Sluice reads. */
  public enum Format {
    CSV,
    JSON,
    JSONL,
    GEOJSON,
    LOG
  }
}
