package dev.sluice.ingest.format;

import static java.util.Objects.requireNonNull;

import dev.sluice.schemas.error.RefusedException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes cannot be turned into text. The reader that knows the line turns this into a refusal.
 */
final class DamagedInputException extends IOException {
  DamagedInputException(String problem, @Nullable Throwable cause) {
    super(problem, cause);
  }

  RefusedException at(String file, long line) {
    return Messages.refusal(file, line, requireNonNull(getMessage()));
  }
}
