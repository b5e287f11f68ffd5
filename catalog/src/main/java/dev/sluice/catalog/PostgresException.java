package dev.sluice.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A statement failed. */
public final class PostgresException extends RuntimeException {
  private final String state;

  public PostgresException(SQLException cause) {
    super(describe(cause), cause);
    state = Objects.requireNonNullElse(cause.getSQLState(), "");
  }

  /** Returns the SQLSTATE, or an empty string. */
  public String state() {
    return state;
  }

  /** Tells whether the connection is gone, so that the outcome of a commit is unknown. */
  public boolean disconnected() {
    return state.startsWith("08") || state.startsWith("57P");
  }

  /** Tells whether the statement lost to another transaction, and may succeed as it stands. */
  public boolean conflicted() {
    return state.startsWith("40") || state.equals("55P03");
  }

  /** Tells whether the statement itself is at fault, and not the connection or the timing. */
  public boolean refused() {
    return !disconnected() && !conflicted();
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  private static String describe(SQLException cause) {
    ServerErrorMessage error = cause instanceof PSQLException e ? e.getServerErrorMessage() : null;
    if (error == null) {
      return String.valueOf(cause.getMessage());
    }
    return Stream.of(error.getMessage(), error.getDetail(), error.getHint())
        .filter(Objects::nonNull)
        .collect(joining(". "));
  }
}
