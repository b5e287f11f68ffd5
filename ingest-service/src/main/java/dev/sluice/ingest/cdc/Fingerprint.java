package dev.sluice.ingest.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.ingest.cdc.SourceTable.Trait;
import dev.sluice.schemas.codec.Json;
import dev.sluice.schemas.project.Dataset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Tells whether a dataset can be kept equal to its table by the log alone. It cannot after a change
 * that the log does not hold, such as a new column's default or a dropped partition.
 */
public final class Fingerprint {
  /** Agrees with no table. */
  static final String SPOILED = "";

  private final List<List<Trait>> lists = new ArrayList<>();

  /** Takes the dataset's id in the ledger, which is new after it has been dropped. */
  Fingerprint(SourceTable table, Dataset dataset, int datasetId) {
    lists.add(List.of(new Trait(datasetId + " " + table.unlogged(), false)));
    // A field that was excluded, or cleaned in another way, has to be read again too.
    Map<String, String> settings =
        dataset.columns().stream().collect(toMap(column -> column.from().get(0), Json::write));
    lists.add(
        table.fields().stream()
            .map(field -> new Trait(settings.getOrDefault(field.name(), ""), true))
            .toList());
    lists.addAll(table.traits());
  }

  /** Takes a description of the copy that is kept of the table. */
  public Fingerprint(SourceTable table, String copy) {
    lists.add(List.of(new Trait(copy + " " + table.unlogged(), false)));
    lists.addAll(table.traits());
  }

  /** Tells whether only harmless traits have been added since an earlier fingerprint. */
  public boolean continues(String earlier) {
    String[] parts = earlier.split(" ", -1);
    return parts.length == lists.size()
        && IntStream.range(0, parts.length).allMatch(i -> continues(lists.get(i), parts[i]));
  }

  /** Spells each list as its length and a digest. */
  @Override
  public String toString() {
    return lists.stream().map(Fingerprint::spell).collect(joining(" "));
  }

  private static boolean continues(List<Trait> traits, String earlier) {
    if (!earlier.matches("\\d{1,9}:\\p{XDigit}+")) {
return false; // A tap's state passes through its user's hands.
}
int length = Integer.parseInt(earlier.substring(0, earlier.indexOf(':')));
return length <= traits.size() && spell(traits.subList(0, length)).equals(earlier)
&& traits.stream().skip(length).allMatch(Trait::harmless);
  }

  private static String spell(List<Trait> traits) {
    String text = traits.stream().map(Trait::text).collect(joining("\0"));
    return "%d:%x"
        .formatted(
            traits.size(), UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits());
  }
}
