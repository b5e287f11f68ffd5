package dev.sluice.schemas.row;

import dev.sluice.schemas.error.RejectCode;
import java.util.Optional;

/**
 * A bad row, or with {@link RejectCode#WARNING} a doubtful one.
 *
 * @param line where the row starts in its file, from 1
 * @param message names the value and the setting that would mend it
 * @param raw the record as its file spelled it
 */
public record Reject(
    long line, Optional<String> column, RejectCode code, String message, String raw) {}
