package dev.sluice.web.map;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Sorts values into classes of about equal size, and gives each class a colour. */
public record Scale(List<Step> steps) {
  /** Viridis, whose lightness rises evenly, so that it reads without colour vision too. */
  private static final List<String> COLOURS =
      List.of("#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725");

  /** The values from {@code from} up to, not including, the next step's. */
  public record Step(BigDecimal from, String label, String colour) {}

  /** Makes a scale that runs from dark to light or, reversed, from light to dark. */
  static Scale of(List<BigDecimal> values, boolean reverse) {
    List<BigDecimal> sorted = values.stream().sorted().toList();
    TreeSet<BigDecimal> distinct = new TreeSet<>(sorted);
    boolean few = distinct.size() <= COLOURS.size();
    List<BigDecimal> starts = List.copyOf(few ? distinct : quantiles(sorted));
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < starts.size(); i++) {
      BigDecimal from = starts.get(i);
      boolean last = i == starts.size() - 1;
      String label =
          few || from.compareTo(distinct.last()) == 0
              ? text(from)
              : text(from)
                  + (last
                      ? " to " + text(distinct.last())
                      : " to under " + text(starts.get(i + 1)));
      int shade = Math.round((COLOURS.size() - 1f) * i / Math.max(1, starts.size() - 1));
      steps.add(new Step(from, label, COLOURS.get(reverse ? COLOURS.size() - 1 - shade : shade)));
    }
    return new Scale(steps);
  }

  String colour(BigDecimal value) {
    return steps.stream()
        .filter(step -> step.from.compareTo(value) <= 0)
        .reduce((lower, higher) -> higher)
        .orElseThrow()
        .colour;
  }

  /** Each class takes its share of the values that are left, so a frequent value starves none. */
  private static TreeSet<BigDecimal> quantiles(List<BigDecimal> sorted) {
    TreeSet<BigDecimal> starts = new TreeSet<>(List.of(sorted.get(0)));
    for (int at = 0; starts.size() < COLOURS.size(); ) {
      at += Math.max(1, (sorted.size() - at) / (COLOURS.size() - starts.size() + 1));
      while (at < sorted.size() && sorted.get(at).compareTo(sorted.get(at - 1)) == 0) {
        at++;
      }
      if (at >= sorted.size()) {
        break;
      }
      starts.add(roundest(sorted.get(at - 1), sorted.get(at)));
    }
    return starts;
  }

  /** Returns the number with the fewest digits above one value and up to another. */
  private static BigDecimal roundest(BigDecimal above, BigDecimal upTo) {
    for (int digits = 1; ; digits++) {
      BigDecimal rounded = upTo.round(new MathContext(digits, RoundingMode.FLOOR));
      if (rounded.compareTo(above) > 0) {
        return rounded;
      }
    }
  }

  private static String text(BigDecimal value) {
    return value
        .setScale(
            Math.min(value.scale(), 6 + Math.max(0, value.scale() - value.precision())),
            RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }
}
