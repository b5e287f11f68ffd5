package dev.sluice.schemas.project;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One entry under {@code datasets}.
 *
 * @param key the names of the key's columns; empty if there is none
 * @param instruction the field that holds each row's instruction
 * @param instructions the supplier's own codes; empty if it uses Sluice's words
 * @param time the column that dates each row
 * @param exclude fields that must not reach Kafka
 * @param archive the folder that keeps a zip of each loaded file
 * @param envelope false if events are bare rows, even those that have a field named {@code op}
 * @param source the source that discovered it
 */
public record Dataset(
    String name,
    Mode mode,
    List<String> key,
    List<Column> columns,
    Optional<String> instruction,
    Map<String, Instruction> instructions,
    Optional<String> time,
    Optional<Cadence> snapshots,
    Optional<PartitionBy> partitionBy,
    ReadSettings read,
    List<DeliveryEntry> deliveries,
    List<String> exclude,
    Optional<String> archive,
    boolean envelope,
    Optional<String> source,
    StatisticsSettings statistics) {

  /** Returns a dataset with no other settings, and no statistics. */
  public static Dataset plain(
      String name, Mode mode, List<String> key, List<Column> columns, ReadSettings read) {
    return new Dataset(
        name,
        mode,
        key,
        columns,
        Optional.empty(),
        Map.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        read,
        List.of(),
        List.of(),
        Optional.empty(),
        true,
        Optional.empty(),
        StatisticsSettings.NONE);
  }

  /** Returns the dataset with other columns, for reading a file in another way. */
  public Dataset withColumns(List<Column> others) {
    return new Dataset(
        name,
        mode,
        key,
        others,
        instruction,
        instructions,
        time,
        snapshots,
        partitionBy,
        read,
        deliveries,
        exclude,
        archive,
        envelope,
        source,
        statistics);
  }

  /** Returns the dataset as it is for a file whose rows have no instruction. */
  public Dataset withoutInstruction() {
    return new Dataset(
        name,
        mode,
        key,
        columns,
        Optional.empty(),
        Map.of(),
        time,
        snapshots,
        partitionBy,
        read,
        deliveries,
        exclude,
        archive,
        envelope,
        source,
        statistics);
  }
}
