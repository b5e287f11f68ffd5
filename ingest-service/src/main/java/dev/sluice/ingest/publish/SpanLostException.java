package dev.sluice.ingest.publish;

/** A stream's spans did not get through, for no fault of theirs. It resumes from its position. */
public final class SpanLostException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SpanLostException(String cause) {
    super(cause);
  }
}
