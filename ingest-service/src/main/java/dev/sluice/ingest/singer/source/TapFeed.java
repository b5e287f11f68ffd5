package dev.sluice.ingest.singer.source;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.Discoveries;
import dev.sluice.catalog.ledger.Streams;
import dev.sluice.ingest.publish.Courier;
import dev.sluice.ingest.publish.Pause;
import dev.sluice.ingest.singer.load.Load;
import dev.sluice.ingest.singer.load.LoadRules;
import dev.sluice.ingest.source.Declarer;
import dev.sluice.ingest.stream.Feed;
import dev.sluice.schemas.error.ConfigurationException;
import dev.sluice.schemas.error.RefusedException;
import dev.sluice.schemas.project.Discovery;
import dev.sluice.schemas.project.Project;
import dev.sluice.schemas.project.Schedule;
import dev.sluice.schemas.project.SourceSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Runs a source's tap when its schedule says so, or when a command has asked for it. Times that
 * pass during a run are skipped, and those missed while nothing ran are made up for once.
 */
public final class TapFeed implements Feed {
  private static final Duration POLL = Duration.ofMillis(200);

  private final SourceSettings.Singer source;
  private final Project project;
  private final Declarer declarer;
  private final Consumer<String> notes;
  private final Optional<Schedule> schedule;
  private boolean hasRun;

  /** Ends a run because its process is to stop. */
  private static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private TapFeed(
      SourceSettings.Singer source, Project project, Declarer declarer, Consumer<String> notes) {
    this.source = source;
    this.project = project;
    this.declarer = declarer;
    this.notes = notes;
    this.schedule = source.schedule().map(Schedule::new);
  }

  public static List<Feed> of(Project project, Declarer declarer, Consumer<String> notes) {
    return project.sources().all().stream()
        .filter(SourceSettings.Singer.class::isInstance)
        .<Feed>map(source -> new TapFeed((SourceSettings.Singer) source, project, declarer, notes))
        .toList();
  }

  @Override
  public String name() {
    return source.name();
  }

  /** Asks for a run through the ledger, since another process may be the one that runs the tap. */
  @Override
  public BooleanSupplier present(Session session) {
    TapRuns runs = new TapRuns(session, name());
    long request = runs.request();
    return () -> {
      Optional<TapRuns.Ended> run = runs.lastEnded().filter(ended -> ended.id() > request);
      if (run.isPresent() && run.get().problem().isPresent()) {
        throw new RefusedException(run.get().problem().get());
      }
      return run.isPresent();
    };
  }

  @Override
  public void read(Courier courier, BooleanSupplier stop) {
    TapRuns runs = new TapRuns(courier.session(), name());
    Streams streams = new Streams(courier.session());
    Optional<TapRuns.Ended> last = runs.lastEnded();
    Instant due =
        last.map(
                run ->
                    schedule
                        .map(times -> times.next(run.at(), project.timeZone()))
                        .orElse(hasRun ? Instant.MAX : Instant.MIN))
            .orElse(Instant.MIN);
    if (!runs.isRequested() && streams.now().isBefore(due)) {
      last.flatMap(TapRuns.Ended::problem).ifPresent(problem -> streams.note(name(), problem));
    }
    while (!runs.isRequested() && streams.now().isBefore(due)) {
      if (stop.getAsBoolean()) {
        return;
      }
      Pause.millis(POLL.toMillis());
    }
    run(courier, runs, stop);
  }

  private void run(Courier courier, TapRuns runs, BooleanSupplier stop) {
    Runnable meanwhile =
        () -> {
          if (stop.getAsBoolean()) {
            throw new Stopped();
          }
        };
    List<Discovery> known =
        new Discoveries(courier.session())
            .of(project).stream().filter(table -> table.source().equals(name())).toList();
    try (Load load =
        new Load(
            courier, declarer, name(), project.timeZone(), LoadRules.SOURCE, state -> {}, notes)) {
      Optional<String> state = load.resume(declarer.declare(known));
      long run = runs.start();
      TapProcess tap = new TapProcess(source, project.directory());
      try (tap) {
        tap.start(state);
        load(tap, load, meanwhile);
        runs.end(run, TapRuns.Status.SUCCEEDED, tap, load.records(), Optional.empty());
        hasRun = true;
      } catch (Stopped e) {
        runs.end(run, TapRuns.Status.INTERRUPTED, tap, load.records(), Optional.empty());
      } catch (RefusedException | ConfigurationException e) {
        runs.end(run, TapRuns.Status.FAILED, tap, load.records(), Optional.of(e.getMessage()));
        hasRun = true;
        throw e;
      }
    }
  }

  private void load(TapProcess tap, Load load, Runnable meanwhile) {
    try {
      load.read("the output of the source " + name(), tap.output(), meanwhile);
      while (tap.exitCode(POLL).isEmpty()) {
        load.keepAlive(meanwhile);
      }
      requireSuccess(tap);
    } catch (RefusedException | ConfigurationException e) {
      load.salvage();
      requireSuccess(tap); // Its death explains a line that is cut short.
      throw e;
    }
    load.finish(true);
  }

  private void requireSuccess(TapProcess tap) {
    int code = tap.exitCode(POLL).orElse(0);
    if (code != 0) {
      List<String> lines = tap.stderr().lines().toList();
      throw new RefusedException(
          "The tap of the source %s ended with the exit code %d%s"
              .formatted(name(), code, lines.isEmpty() ? "" : ": " + lines.get(lines.size() - 1)));
    }
  }
}
