package dev.sluice.embedded;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A hold on a project's own Postgres, which runs until the last hold in any process ends. */
public final class EmbeddedPostgres implements AutoCloseable {
  private final Membership.Hold hold;

  private EmbeddedPostgres(Membership.Hold hold) {
    this.hold = hold;
  }

  /**
   * Joins the server whose data is under {@code stateDirectory}, starting it if need be.
   *
   * @throws EmbeddedException if it cannot be started
   */
  public static EmbeddedPostgres join(Path stateDirectory) {
    return new EmbeddedPostgres(Membership.join(stateDirectory, Service.POSTGRES));
  }

  /** Returns the server's URL if it is up, and neither starts it nor keeps it up. */
  public static Optional<String> running(Path stateDirectory) {
    return Membership.running(stateDirectory, Service.POSTGRES);
  }

  /** Tells whether a database was ever created under {@code stateDirectory}. */
  public static boolean exists(Path stateDirectory) {
    return Files.isDirectory(ServerHome.of(stateDirectory, Service.POSTGRES).data());
  }

  /** Returns {@code postgresql://user:password@127.0.0.1:port/database}. */
  public String url() {
    return hold.address();
  }

  /** Ends this hold. If it was the last, returns once the server has stopped. */
  @Override
  public void close() {
    hold.release();
  }
}
