package dev.sluice.ingest.upload;

import dev.sluice.schemas.batch.Offer;
import dev.sluice.schemas.batch.Offer.Permit;
import dev.sluice.schemas.project.Mode;
import dev.sluice.schemas.project.Period;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * What a sender says about the bytes that it uploads.
 *
 * @param extension tells the format of a file without a name, such as {@code .csv}; may be empty
 */
public record Terms(
    Optional<String> name, String extension, Optional<Period> period, List<Permit> permits) {
  private static final int MARK_CHARS = 12;

  /** Returns the name that tells its format. */
  public String fileName() {
    return name.orElse("upload" + extension);
  }

  /** In {@code append} mode a name is delivered just once, so there a made-up one has a mark. */
  Offer offer(Mode mode, UUID upload, String digest) {
    String mark = permits.contains(Permit.DUPLICATE) ? upload.toString().replace("-", "") : digest;
    String madeUp = mode == Mode.APPEND ? "upload-" + mark.substring(0, MARK_CHARS) : "upload";
    return new Offer(name.orElse(madeUp + extension), period, permits);
  }
}
