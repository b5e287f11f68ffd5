package dev.sluice.cli.correction;

import dev.sluice.cli.correction.SupplierFile.Flaw;
import dev.sluice.cli.correction.SupplierFile.Line;
import dev.sluice.cli.correction.SupplierFile.Period;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Makes files from few keys, values and days, so that repeats and ties are common. */
final class RandomFiles {
  /** Several start at one instant, and the last lies after every time of arrival. */
  private static final List<Period> PERIODS =
      List.of(
          new Period("initial", Long.MIN_VALUE),
          Period.of("2024", "2024-01-01"),
          Period.of("2024-Q1", "2024-01-01"),
          Period.of("2024-01", "2024-01-01"),
          Period.of("2024-02", "2024-02-01"),
          Period.of("2024-03", "2024-03-01"),
          Period.of("2024-Q2", "2024-04-01"),
          Period.of("2024-04", "2024-04-01"),
          Period.of("2024-05", "2024-05-01"),
          Period.of("2024-06", "2024-06-01"),
          Period.of("2200", "2200-01-01"));

  private static final LocalDate FIRST_DAY = LocalDate.parse("2024-01-01");

  private final Shape shape;
  private final Workload.Size size;
  private final Random random;
  private int serial;

  RandomFiles(Shape shape, Workload.Size size, Random random) {
    this.shape = shape;
    this.size = size;
    this.random = random;
  }

  SupplierFile next() {
    return next(
        "part" + random.nextInt(2) + ".csv",
        oneIn(4) ? Optional.empty() : Optional.of(PERIODS.get(random.nextInt(PERIODS.size()))));
  }

  SupplierFile next(String name, Optional<Period> period) {
    List<String> columns =
        shape.mutates() && oneIn(2)
            ? List.of(oneIn(2) ? "label" : "amount")
            : List.of("label", "amount");
    List<Flaw> flaws = new ArrayList<>();
    if (oneIn(4)) {
      flaws.add(Flaw.KEY);
    }
    if (oneIn(2) && columns.contains("amount")) {
      flaws.add(Flaw.AMOUNT);
    }
    // Few changes beside many stored keys are looked up one by one, and not merged with a scan.
    int keys = shape.mutates() && oneIn(4) ? Math.min(size.keys(), 20) : size.keys();
    List<Line> lines = new ArrayList<>();
    for (int id = 0; id < keys; id++) {
      int repeats =
          oneIn(4) ? 0 : oneIn(shape == Shape.TABLES ? 10 : 3) ? 2 + random.nextInt(2) : 1;
      for (int i = 0; i < repeats; i++) {
        // Which of a whole table's repeated rows counts would depend on when each is mended.
        boolean flawed =
            !flaws.isEmpty() && id < 100 && oneIn(4) && (repeats == 1 || shape != Shape.TABLES);
        lines.add(line(id, flawed ? flaws.get(random.nextInt(flaws.size())) : Flaw.NONE));
      }
    }
    Collections.shuffle(lines, random);
    return new SupplierFile(++serial, name, period, columns, lines);
  }

  private Line line(int id, Flaw flaw) {
    return new Line(
        shape.mutates() && flaw != Flaw.AMOUNT && oneIn(4),
        id,
        (oneIn(4) ? "b" : "a").repeat(size.labelChars()),
        flaw != Flaw.AMOUNT && oneIn(8) ? "" : oneIn(4) ? "2" : "1",
        FIRST_DAY.plusDays(shape.dated() ? random.nextInt(6) : 0),
        flaw);
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
