package dev.sluice.cli.output;

import dev.sluice.ingest.delivery.ReadingProgress;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Shows the reading of a file: as a bar on a terminal, otherwise as a line now and then. */
public record ProgressDisplay(Terminal terminal) implements ReadingProgress {
  private static final int MEGABYTE = 1_000_000;
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);

  @Override
  public InputStream track(String label, OptionalLong sizeBytes, InputStream stored) {
    if (terminal.interactive()) {
      ProgressBarBuilder bar =
          new ProgressBarBuilder()
              .setTaskName(Terminal.printable(label))
              .setInitialMax(sizeBytes.orElse(-1))
              .setUnit(
                  sizeBytes.orElse(0) < 10 * MEGABYTE ? " kB" : " MB",
                  sizeBytes.orElse(0) < 10 * MEGABYTE ? 1000 : MEGABYTE)
              .setStyle(ProgressBarStyle.UNICODE_BLOCK)
              .setUpdateIntervalMillis(100);
      return ProgressBar.wrap(stored, bar);
    }
    terminal.note("Reading " + label);
    return new FilterInputStream(stored) {
      private long bytes;
      private Instant nextLine = Instant.now().plus(BETWEEN_LINES);

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        bytes += Math.max(0, count);
        if (Instant.now().isAfter(nextLine)) {
          nextLine = Instant.now().plus(BETWEEN_LINES);
          terminal.note(
              "Reading "
                  + label
                  + ": "
                  + bytes / MEGABYTE
                  + (sizeBytes.isPresent() ? " of " + sizeBytes.getAsLong() / MEGABYTE : "")
                  + " MB");
        }
        return count;
      }
    };
  }
}
