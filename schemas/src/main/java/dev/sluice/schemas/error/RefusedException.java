package dev.sluice.schemas.error;

/** The data was refused, or a check failed. Nothing was loaded. */
public final class RefusedException extends SluiceException {
  public RefusedException(String message) {
    super(message, null);
  }

  public RefusedException(String message, Throwable cause) {
    super(message, cause);
  }
}
