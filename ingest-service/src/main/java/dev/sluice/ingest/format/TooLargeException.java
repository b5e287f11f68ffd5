package dev.sluice.ingest.format;

/** A request is past one of its limits. */
public final class TooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TooLargeException(String limit) {
    super(limit);
  }
}
