package dev.sluice.embedded;

/** An embedded server cannot be started, joined or stopped. The message is one for the user. */
public final class EmbeddedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  EmbeddedException(String message) {
    super(message);
  }

  EmbeddedException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
