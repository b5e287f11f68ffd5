package dev.sluice.cli.fault.rig;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Strikes a site, and times how long it takes until new input of every kind is visible again. */
final class Nemesis {
  private record Hit(Mishap mishap, boolean alone, Duration recovery) {}

  private final Site site;
  private final Random random;
  private final List<Mishap> mishaps;
  private final List<Hit> hits = new CopyOnWriteArrayList<>();

  /** Leaves out the full disks where the machine lets no file system be mounted. */
  Nemesis(Site site, long seed, List<Mishap> wanted) {
    this.site = site;
    random = new Random(seed);
    mishaps =
        wanted.stream()
            .filter(mishap -> site.hasSmallDisks() || !mishap.needsSmallDisks())
            .toList();
    if (mishaps.size() < wanted.size()) {
      System.out.println("No disk is filled, since mounting a tmpfs was refused");
    }
  }

  /** Strikes once with each fault. The parts take turns, so that each has time to come back. */
  void eachAlone() throws Exception {
    List<Iterator<Mishap>> parts = byPart().stream().map(List::iterator).toList();
    while (parts.stream().anyMatch(Iterator::hasNext)) {
      for (Iterator<Mishap> part : parts) {
        if (part.hasNext()) {
          strike(part.next(), true, random);
        }
      }
    }
  }

  /** Strikes all parts at once and again, until there have been so many faults or time is up. */
  void storm(int total, Instant deadline) {
    AtomicInteger due = new AtomicInteger(total - hits.size());
    List<CompletableFuture<Void>> parts = new ArrayList<>();
    for (List<Mishap> deck : byPart()) {
      Random own = new Random(random.nextLong());
      parts.add(
          Background.run(
              "nemesis",
              () -> {
                try {
                  for (int turn = 0;
                      due.getAndDecrement() > 0 && Instant.now().isBefore(deadline);
                      turn++) {
                    Mishap mishap = deck.get(turn % deck.size());
                    Background.sleep(own.nextInt(3000));
                    strike(mishap, false, own);
                    for (int rest = own.nextInt(mishap.part.restSeconds);
                        rest > 0 && due.get() > 0;
                        rest--) {
                      Background.sleep(1000);
                    }
                  }
                } finally {
                  due.set(0);
                }
              }));
    }
    CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new)).join();
  }

  int faults() {
    return hits.size();
  }

  /** Returns the seconds to recover, as a table in Markdown. */
  String report() {
    StringBuilder table =
        new StringBuilder(
            "| Fault | Times | Alone | Among others: median | Longest |\n|---|--:|--:|--:|--:|\n");
    for (Mishap mishap : mishaps) {
      List<Duration> alone = recoveries(mishap, true);
      List<Duration> among = recoveries(mishap, false);
      table.append(
          "| %s | %d | %s | %s | %s |\n"
              .formatted(
                  mishap,
                  alone.size() + among.size(),
                  seconds(alone, alone.size() / 2),
                  seconds(among, among.size() / 2),
                  seconds(among, among.size() - 1)));
    }
    return table.toString();
  }

  private void strike(Mishap mishap, boolean alone, Random dice) throws Exception {
    Background.until(mishap.part + " to be whole", () -> mishap.part.isWhole(site));
    log(mishap + " strikes");
    Background.Work mend = mishap.strike.at(site, dice);
    Duration recovery = site.traffic.awaitProgress();
    hits.add(new Hit(mishap, alone, recovery));
    log(
        "%s is over after %d s: fault %d, %d violations"
            .formatted(mishap, recovery.toSeconds(), hits.size(), site.rig.violations.size()));
    mend.run();
  }

  private List<List<Mishap>> byPart() {
    List<Mishap> shuffled = new ArrayList<>(mishaps);
    Collections.shuffle(shuffled, random);
    return Stream.of(Mishap.Part.values())
        .map(part -> shuffled.stream().filter(mishap -> mishap.part == part).toList())
        .filter(deck -> !deck.isEmpty())
        .toList();
  }

  private List<Duration> recoveries(Mishap mishap, boolean alone) {
    return hits.stream()
        .filter(hit -> hit.mishap == mishap && hit.alone == alone)
        .map(Hit::recovery)
        .sorted()
        .toList();
  }

  private static String seconds(List<Duration> sorted, int index) {
    return sorted.isEmpty() ? "" : Long.toString(sorted.get(index).plusMillis(500).toSeconds());
  }

  private static void log(String line) {
    System.out.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
  }
}
