package dev.sluice.schemas.error;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A failure whose message is a whole sentence for the user: what went wrong, and what mends it. */
public abstract sealed class SluiceException extends RuntimeException
    permits RefusedException, ConfigurationException, UnreachableException {
  SluiceException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
