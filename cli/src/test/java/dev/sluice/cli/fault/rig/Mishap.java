package dev.sluice.cli.fault.rig;

import dev.sluice.catalog.PostgresException;
import dev.sluice.catalog.Pulse;
import dev.sluice.catalog.Session;
import dev.sluice.cli.fault.Signals;
import dev.sluice.schemas.error.UnreachableException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.utils.Utils;

/**
 * The faults of a site. Where a part has a twin, the twin has to take over before it comes back.
 */
enum Mishap {
  BUILDER_KILLED(Part.BUILDERS, (site, random) -> kill(any(site.rig.builders, random).process())),
  BUILDER_PAUSED(Part.BUILDERS, (site, random) -> pause(any(site.rig.builders, random).process())),
  BUILDER_LOSES_ITS_STATE(
      Part.BUILDERS,
      (site, random) -> {
        Node builder = any(site.rig.builders, random);
        builder.process().kill();
        Utils.delete(builder.state().toFile());
        return builder.process()::start;
      }),
  BUILDER_DISK_FULL(
      Part.BUILDERS,
      (site, random) -> {
        site.stateDisk.fill(Duration.ofSeconds(4));
        return () -> {};
      }),
  BUILDERS_SCALED_DOWN(
      Part.BUILDERS, (site, random) -> stop(any(site.rig.builders, random).process())),
  BUILDERS_SCALED_UP(
      Part.BUILDERS,
      (site, random) -> {
        Node third = site.rig.addBuilder(site.directory, Rig.JVM);
        Background.until("a third builder", third::isReady);
        return () -> {
          third.process().stop();
          site.rig.builders.remove(third);
        };
      }),
  INGEST_KILLED(Part.INGESTS, (site, random) -> kill(any(site.rig.ingests, random).process())),
  INGEST_PAUSED(Part.INGESTS, (site, random) -> pause(any(site.rig.ingests, random).process())),
  INGESTS_SCALED_DOWN(
      Part.INGESTS, (site, random) -> stop(any(site.rig.ingests, random).process())),
  BROKER_KILLED(Part.BROKERS, (site, random) -> kill(any(site.brokers.nodes, random))),
  BROKER_PAUSED(Part.BROKERS, (site, random) -> pause(any(site.brokers.nodes, random))),
  BROKER_RESTARTED(Part.BROKERS, (site, random) -> stop(any(site.brokers.nodes, random))),
  BROKER_DISK_FULL(
      Part.BROKERS,
      (site, random) -> {
        site.brokers.disk.fill(Duration.ofSeconds(3));
        return () -> {};
      }),
  POSTGRES_KILLED(
      Part.POSTGRES,
      (site, random) -> {
        site.postgres.processes().forEach(ProcessHandle::destroyForcibly);
        site.postgres.restart();
        return () -> {};
      }),
  POSTGRES_PAUSED(
      Part.POSTGRES,
      (site, random) -> {
        List<ProcessHandle> processes = site.postgres.processes();
        Signals.pause(processes);
        Background.sleep(Pulse.PATIENCE.plusSeconds(2).toMillis());
        Signals.wake(processes);
        return () -> {};
      }),
  POSTGRES_RESTARTED(
      Part.POSTGRES,
      (site, random) -> {
        site.postgres.restart();
        return () -> {};
      }),
  POSTGRES_DISK_FULL(
      Part.POSTGRES,
      (site, random) -> {
        site.postgres.disk.fill(Duration.ofSeconds(4));
        if (!site.rig.holds("SELECT true")) {
          site.postgres.restart();
        }
        return () -> {};
      }),
  COMMIT_LOST(Part.CONNECTIONS, (site, random) -> cut(site.rig, table(random), Wire.Fate.LOST)),
  COMMIT_UNANSWERED(
      Part.CONNECTIONS, (site, random) -> cut(site.rig, table(random), Wire.Fate.UNANSWERED)),
  COMMIT_LATE(Part.CONNECTIONS, (site, random) -> cut(site.rig, "purchases", Wire.Fate.LATE)),
  READER_HOLDS_UP_A_NEW_COLUMN(Part.READERS, (site, random) -> addColumnUnderAReader(site.rig));

  /** What a fault hits. Each part has one at a time. */
  enum Part {
    BUILDERS(2),
    INGESTS(2),
    BROKERS(10),
    POSTGRES(40),
    CONNECTIONS(1),
    READERS(60);

    /** How long it is left alone between two faults, at most. */
    final int restSeconds;

    Part(int restSeconds) {
      this.restSeconds = restSeconds;
    }

    boolean isWhole(Site site) {
      return switch (this) {
        case BUILDERS -> site.rig.builders.stream().allMatch(Node::isReady);
        case INGESTS -> site.rig.ingests.stream().allMatch(Node::isReady);
        case BROKERS -> site.brokers.areWhole();
        case POSTGRES, CONNECTIONS, READERS -> site.rig.holds("SELECT true");
      };
    }
  }

  interface Strike {
    /** Does the damage, and returns what mends the rest of it once Sluice has recovered. */
    Background.Work at(Site site, Random random) throws Exception;
  }

  final Part part;

  @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold nothing.
  final Strike strike;

  Mishap(Part part, Strike strike) {
    this.part = part;
    this.strike = strike;
  }

  boolean needsSmallDisks() {
    return name().endsWith("DISK_FULL");
  }

  static Background.Work cut(Rig rig, String table, Wire.Fate fate) {
    String orphan =
        "SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE relation = '"
            + table
            + "'::regclass AND mode = 'RowExclusiveLock' AND state = 'idle in transaction' AND state_change < now() - interval '0.2 s'";
    // The orphan is either ended, or holds up a writer that has read the position in front of it.
    rig.wire.cut(
        table,
        fate,
        () -> {
          Background.sleep(300);
          Background.until(
              "the next writer",
              () ->
                  rig.holds(
                      "SELECT NOT EXISTS (%1$s) OR EXISTS (SELECT FROM pg_stat_activity WHERE query LIKE '%%datasets%%FOR %%UPDATE%%' AND pg_blocking_pids(pid) && ARRAY(%1$s))"
                          .formatted(orphan)));
        });
    return () -> {};
  }

  private static String table(Random random) {
    return any(List.of("purchases", "customers", "transfers"), random);
  }

  private static Background.Work addColumnUnderAReader(Rig rig) throws IOException {
    String added = "SELECT count(" + rig.addColumn() + ") = 0 FROM prices";
    CompletableFuture<Void> change = null;
    while (change == null) {
      try (Session reader = rig.connect()) {
        reader.execute("BEGIN; LOCK prices IN ACCESS SHARE MODE");
        change =
            Background.run(
                "change",
                () ->
                    Background.until(
                        "the new column",
                        () -> rig.command("replay", "prices") && rig.holds(added)));
        Background.sleep(3000);
      } catch (UnreachableException | PostgresException away) {
        Background.sleep(500);
      }
    }
    return change::join;
  }

  private static Background.Work kill(Child child) {
    child.kill();
    return child::start;
  }

  private static Background.Work stop(Child child) {
    child.stop();
    return child::start;
  }

  private static Background.Work pause(Child child) {
    List<ProcessHandle> process = List.of(child.handle());
    Signals.pause(process);
    return () -> Signals.wake(process);
  }

  private static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
