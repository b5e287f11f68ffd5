package dev.sluice.ingest.format;

import dev.sluice.schemas.project.ReadSettings;
import java.io.IOException;
import java.util.Optional;

/** A document names its system only after its features, so it has to be read again. */
public final class LateCrsException extends IOException {
  private final int code;

  LateCrsException(int code) {
    super("its crs stands after its features; set read.crs to EPSG:" + code);
    this.code = code;
  }

  /** Returns the settings with which the document reads right. */
  public ReadSettings mend(ReadSettings read) {
    return read.with(draft -> draft.crs = Optional.of(code));
  }
}
