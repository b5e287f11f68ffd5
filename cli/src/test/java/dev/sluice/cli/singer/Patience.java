package dev.sluice.cli.singer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.ingest.publish.Pause;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for what another process does. */
final class Patience {
  private Patience() {}

  static void until(BooleanSupplier done, Supplier<String> log) {
    Instant limit = Instant.now().plusSeconds(120);
    while (!done.getAsBoolean()) {
      assertThat(Instant.now()).as(log).isBefore(limit);
      Pause.millis(20);
    }
  }
}
