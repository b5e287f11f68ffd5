package dev.sluice.web;

import dev.sluice.catalog.PostgresException;
import dev.sluice.ingest.format.TooLargeException;
import dev.sluice.schemas.error.SluiceException;
import dev.sluice.schemas.error.UnreachableException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why a request is not carried out. As JSON, these are the problem details of RFC 9457. */
public record Failure(int status, String title, String detail) {
  private static final Logger LOG = LoggerFactory.getLogger(Failure.class);
  private static final String RETRY_AFTER_SECONDS = "5";

  /** Words an exception, and sets the response's status. */
  static Failure answer(Exception thrown, Context request) {
    HttpStatus status = status(thrown);
    String detail = Objects.requireNonNullElse(thrown.getMessage(), status.getMessage());
    if (status == HttpStatus.INTERNAL_SERVER_ERROR) {
      LOG.warn("A request failed: {}", thrown.toString());
      LOG.debug("A request failed", thrown);
      detail = "The request failed; the service's log says why";
    } else if (status == HttpStatus.SERVICE_UNAVAILABLE) {
      request.header("Retry-After", RETRY_AFTER_SECONDS);
    }
    request.status(status);
    return new Failure(status.getCode(), status.getMessage(), detail);
  }

  private static HttpStatus status(Exception thrown) {
    if (thrown instanceof HttpResponseException known) {
      return HttpStatus.forStatus(known.getStatus());
    }
    if (thrown instanceof TooLargeException) {
      return HttpStatus.CONTENT_TOO_LARGE;
    }
    if (thrown instanceof UnreachableException
        || thrown instanceof KafkaException
        || (thrown instanceof PostgresException postgres && !postgres.refused())) {
      return HttpStatus.SERVICE_UNAVAILABLE;
    }
    return thrown instanceof SluiceException
        ? HttpStatus.BAD_REQUEST
        : HttpStatus.INTERNAL_SERVER_ERROR;
  }
}
