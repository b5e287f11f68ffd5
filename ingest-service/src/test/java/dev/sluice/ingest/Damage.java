package dev.sluice.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Seeded fuzzing: good texts with a few random edits. {@code sluice.fuzz} multiplies the rounds.
 */
public final class Damage {
  private static final List<String> PIECES =
      List.of(
          "\"",
          "'",
          "\\",
          "{",
          "}",
          "[",
          "]",
          "(",
          ")",
          "<",
          ">",
          ",",
          ":",
          " ",
          "\n",
          "-",
          ".",
          "*",
          "$",
          "&",
          "0",
          "9",
          "e",
          "\0",
          "é",
          "😀",
          "null",
          "\\u0000",
          "\\ud800",
          "99999999999999999999",
          "1e999999999");

  /** Reads a text, checks what it has read, and tells whether it was accepted. */
  public interface Reader {
    boolean accepts(String text) throws Exception;
  }

  private Damage() {}

  /** Fails on anything that the reader throws, and unless it both accepts and refuses some. */
  public static void fuzz(int rounds, List<String> samples, Reader reader) {
    Random random = new Random(Long.getLong("sluice.seed", 1));
    Set<Boolean> verdicts = new HashSet<>();
    Map<String, String> failures = new TreeMap<>();
    for (int round = 0; round < rounds * Integer.getInteger("sluice.fuzz", 1); round++) {
      String text = damaged(samples.get(round % samples.size()), random);
      try {
        verdicts.add(reader.accepts(text));
      } catch (Exception | AssertionError | StackOverflowError e) {
        String place =
            Stream.of(e.getStackTrace())
                .map(Object::toString)
                .filter(frame -> frame.startsWith("dev.sluice"))
                .findFirst()
                .orElse("");
        failures.putIfAbsent(
            e.getClass().getSimpleName() + " at " + place, e.getMessage() + " on: " + text);
      }
    }
    assertThat(failures).isEmpty();
    assertThat(verdicts).containsExactlyInAnyOrder(true, false);
  }

  private static String damaged(String sample, Random random) {
    StringBuilder text = new StringBuilder(sample);
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      int from = random.nextInt(sample.length());
      text.replace(
          at,
          at + random.nextInt(4),
          switch (random.nextInt(4)) {
            case 0 -> "";
            case 1 -> sample.substring(from, Math.min(sample.length(), from + random.nextInt(12)));
            default -> PIECES.get(random.nextInt(PIECES.size()));
          });
    }
    return new String(text.toString().getBytes(UTF_8), UTF_8);
  }
}
