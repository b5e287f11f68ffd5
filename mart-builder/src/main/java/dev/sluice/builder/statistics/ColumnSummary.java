package dev.sluice.builder.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.sluice.catalog.statistics.ColumnStatistics;
import dev.sluice.catalog.statistics.ColumnStatistics.Frequency;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import dev.sluice.schemas.project.ColumnType;
import dev.sluice.schemas.project.StatisticsSettings;
import dev.sluice.schemas.row.type.CopyText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column: counted one by one while they are few, and sketched from then on.
 * Summaries of parts add up to that of the whole.
 */
final class ColumnSummary {
  /** In a delivery of up to so many rows, every value is counted. */
  private static final int SMALL_DELIVERY_ROWS = 20_000;

  private static final int MAX_COUNTED_BYTES = 1 << 20;

  /** The most numbers in a delivery's sample: its median is off by about 0.3% of the rows. */
  static final int SAMPLE_SIZE = 1 << 16;

  private static final Hasher64 HASHER = Hashing.xxh3_64();

  private final ColumnType type;
  private final int maxCounted;
  private final Sample sample;
  private ValueCounts counts = new ValueCounts();
  private @Nullable Sketch sketch;
  private long count;
  private long missing;

  ColumnSummary(ColumnType type, long deliveryRows, Sample sample) {
    this.type = type;
    this.sample = sample;
    maxCounted =
        deliveryRows <= SMALL_DELIVERY_ROWS
            ? SMALL_DELIVERY_ROWS
            : StatisticsSettings.MAX_CATEGORIES;
  }

  void addMissing() {
    missing++;
  }

  void add(byte[] cell, int from, int to, long times) {
    count += times;
    long hash = HASHER.hashBytesToLong(cell, from, to - from);
    if (sketch != null) {
      sketch.add(cell, from, to, hash, times);
    } else if (counts.add(cell, from, to, hash, times)
        && (counts.size() > maxCounted || counts.sizeBytes() > MAX_COUNTED_BYTES)) {
      sketch();
    }
  }

  void write(ByteWriter out) {
    out.putVarint(missing).put(sketch == null ? 0 : 1);
    if (sketch == null) {
      counts.forEach((value, hash, times) -> out.putSized(value).putVarint(times));
    } else {
      sketch.write(out.putVarint(count));
    }
  }

  /** Adds what {@link #write} wrote. */
  void add(ByteReader in) {
    missing += in.readVarint();
    if (in.readByte() == 1) {
      count += in.readVarint();
      sketch().add(in);
    }
    while (in.hasMore()) {
      byte[] value = in.readSized();
      add(value, 0, value.length, in.readVarint());
    }
  }

  ColumnStatistics figures(int maxCategories) {
    boolean counted = sketch == null;
    Sketch all = sketch != null ? sketch : sketchOfCounts(new Sample(2, 0));
    List<Frequency> frequencies = new ArrayList<>();
    if (counted && counts.size() <= maxCategories) {
      counts.forEach((value, hash, times) -> frequencies.add(new Frequency(shown(value), times)));
    }
    return new ColumnStatistics(
        count,
        missing,
        all.extremes.min().map(this::shown),
        all.extremes.max().map(this::shown),
        all.moments.mean(),
        all.moments.standardDeviation(),
        counted ? countedMedian() : sample.median(),
        !sample.complete(),
        counted
            ? counts.size()
            : Math.min(count, Math.round(all.distinct.getDistinctCountEstimate())),
        !counted,
        frequencies);
  }

  private Sketch sketch() {
    if (sketch == null) {
      sketch = sketchOfCounts(sample);
      counts = new ValueCounts();
    }
    return sketch;
  }

  private Sketch sketchOfCounts(Sample into) {
    Sketch fresh = new Sketch(Scale.of(type), into);
    counts.forEach((value, hash, times) -> fresh.add(value, 0, value.length, hash, times));
    return fresh;
  }

  private Optional<Double> countedMedian() {
    if (Scale.of(type) != Scale.NUMBER || count == 0) {
      return Optional.empty();
    }
    Map<Double, Long> inOrder = new TreeMap<>();
    counts.forEach(
        (value, hash, times) ->
            inOrder.merge(Scale.number(value, 0, value.length), times, Long::sum));
    NavigableMap<Long, Double> byFirstRank = new TreeMap<>();
    long rank = 0;
    for (Map.Entry<Double, Long> entry : inOrder.entrySet()) {
      byFirstRank.put(rank, entry.getKey());
      rank += entry.getValue();
    }
    return Optional.of(
        requireNonNull(byFirstRank.floorEntry((count - 1) / 2)).getValue() / 2
            + requireNonNull(byFirstRank.floorEntry(count / 2)).getValue() / 2);
  }

  private String shown(byte[] value) {
    return type.kind() == ColumnType.Kind.BOOLEAN
        ? Boolean.toString(value[0] == 't')
        : new String(CopyText.unescape(value, 0, value.length), UTF_8);
  }
}
