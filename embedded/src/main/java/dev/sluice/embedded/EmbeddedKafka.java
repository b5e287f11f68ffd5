package dev.sluice.embedded;

import java.nio.file.Path;
import java.util.Optional;

/** A hold on a project's own broker, which runs until the last hold in any process ends. */
public final class EmbeddedKafka implements AutoCloseable {
  private final Membership.Hold hold;

  private EmbeddedKafka(Membership.Hold hold) {
    this.hold = hold;
  }

  /**
   * Joins the broker whose data is under {@code stateDirectory}, starting it if need be.
   *
   * @throws EmbeddedException if it cannot be started
   */
  public static EmbeddedKafka join(Path stateDirectory) {
    return new EmbeddedKafka(Membership.join(stateDirectory, Service.KAFKA));
  }

  /** Returns the broker's address if it is up, and neither starts it nor keeps it up. */
  public static Optional<String> running(Path stateDirectory) {
    return Membership.running(stateDirectory, Service.KAFKA);
  }

  /** Returns {@code 127.0.0.1:port}. */
  public String bootstrapServers() {
    return hold.address();
  }

  /** Ends this hold. If it was the last, returns once the broker has stopped. */
  @Override
  public void close() {
    hold.release();
  }
}
