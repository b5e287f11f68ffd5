package dev.sluice.schemas.batch;

import dev.sluice.schemas.row.Layout;
import java.util.Optional;

/**
 * Where a delivery came from.
 *
 * @param fingerprint stays the same as long as the content at that location does
 */
public record Source(String location, Optional<String> fingerprint, Layout layout) {}
