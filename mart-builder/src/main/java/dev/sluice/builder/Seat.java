package dev.sluice.builder;

import dev.sluice.catalog.Locks;
import dev.sluice.catalog.Session;
import dev.sluice.schemas.project.BuilderSettings;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a builder takes part in the work.
 *
 * @param shared whether it works beside other such builders; if not, only while no other does
 * @param instance its name in the consumer group; without one it takes the first that is free
 */
public record Seat(
    boolean shared, Optional<String> instance, Path stateDirectory, int standbyReplicas) {

  /** Returns the seat of a command, which is too short-lived to be worth a rebalance. */
  public static Seat alone(Path stateDirectory) {
    return new Seat(false, Optional.empty(), stateDirectory, 0);
  }

  /** Returns the seat of a service. */
  public static Seat shared(Path stateDirectory, BuilderSettings settings) {
    return new Seat(true, settings.instance(), stateDirectory, settings.standbyReplicas());
  }

  /**
   * Takes the seat until the session ends, if it is free.
   *
   * @return the builder's name, which no other has
   */
  Optional<String> take(Session session) {
    if (!(shared
        ? Locks.tryShare(session, Locks.Purpose.BUILDER)
        : Locks.tryTake(session, Locks.Purpose.BUILDER))) {
      return Optional.empty();
    }
    return instance
        .map(Stream::of)
        .orElseGet(() -> Stream.iterate(1, n -> n + 1).map(n -> "builder" + n))
        .filter(name -> Locks.tryTake(session, Locks.Purpose.INSTANCE, name))
        .findFirst();
  }
}
