package dev.sluice.benchmarks;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes any row from the seed and its number alone, so that no table is ever held in memory. */
record Generator(long seed, long rows) {
  private static final List<String> CITIES =
      List.of(
          "Oslo", "Bergen", "Trondheim", "Stavanger", "Tromsø", "Kristiansand", "Bodø", "Ålesund");
  private static final List<String> STATUSES = List.of("open", "paid", "shipped", "returned");
  private static final long NEW_YEAR_2024 = Instant.parse("2024-01-01T00:00:00Z").getEpochSecond();
  private static final long KEY_MASK = (1L << 40) - 1;
  private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** Of a thousand rows, how many the second load changes, lacks and adds. */
  private static final int CHANGED = 40;

  private static final int GONE = 5;
  private static final int NEW = 5;

  Stream<Row> first() {
    return numbers().mapToObj(this::row);
  }

  Stream<Row> second() {
    return Stream.concat(
        numbers()
            .filter(number -> !isGone(number))
            .mapToObj(number -> isChanged(number) ? row(number).changed() : row(number)),
        LongStream.range(rows, rows + rows * NEW / 1000).mapToObj(this::row));
  }

  /** Returns the rows whose keys the second load lacks. */
  Stream<Row> gone() {
    return numbers().filter(this::isGone).mapToObj(this::row);
  }

  /** Returns the versions that the second load ends. */
  Stream<Row> closed() {
    return numbers().filter(number -> isGone(number) || isChanged(number)).mapToObj(this::row);
  }

  private LongStream numbers() {
    return LongStream.range(0, rows);
  }

  private boolean isGone(long number) {
    return fate(number) < GONE;
  }

  private boolean isChanged(long number) {
    return fate(number) >= 1000 - CHANGED;
  }

  private int fate(long number) {
    return new SplittableRandom(~key(number)).nextInt(1000);
  }

  /** Every step is a bijection on 40 bits, so the keys are distinct and in no order. */
  private long key(long number) {
    long key = (number + new SplittableRandom(seed).nextLong()) & KEY_MASK;
    for (int round = 0; round < 3; round++) {
      key = (key * ODD_MULTIPLIER) & KEY_MASK;
      key ^= key >>> 20;
    }
    return key;
  }

  private Row row(long number) {
    long key = key(number);
    SplittableRandom random = new SplittableRandom(key);
    String user = word(random);
    return new Row(
        key,
        random.nextInt(1_000_000),
        user + " " + word(random),
        user + "@example.org",
        CITIES.get(random.nextInt(CITIES.size())),
        STATUSES.get(random.nextInt(STATUSES.size())),
        BigDecimal.valueOf(random.nextInt(10_000_000), 2),
        random.nextInt(1, 500),
        // The last digit is not 0, so that Postgres spells the double as the file does.
        BigDecimal.valueOf(random.nextInt(100_000) * 10L + random.nextInt(1, 10), 4),
        random.nextBoolean(),
        LocalDate.ofEpochDay(random.nextInt(-10_000, 13_000)),
        Instant.ofEpochSecond(NEW_YEAR_2024 + random.nextInt(30_000_000)));
  }

  private static String word(SplittableRandom random) {
    char[] letters = new char[random.nextInt(4, 10)];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) random.nextInt('a', 'z' + 1);
    }
    return new String(letters);
  }
}
