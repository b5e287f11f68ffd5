package dev.sluice.schemas.error;

/** Kafka, Postgres or an origin is out of reach. Trying again later may succeed. */
public final class UnreachableException extends SluiceException {
  public UnreachableException(String message) {
    super(message, null);
  }

  public UnreachableException(String message, Throwable cause) {
    super(message, cause);
  }
}
