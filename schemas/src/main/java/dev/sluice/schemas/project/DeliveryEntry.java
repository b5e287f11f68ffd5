package dev.sluice.schemas.project;

import java.util.Optional;

/**
 * One entry under {@code deliveries}.
 *
 * @param file a path or a pattern, relative to the project folder unless it is absolute
 * @param replace whether other content for a known delivery takes its place
 */
public record DeliveryEntry(
    String file, Optional<Period> period, boolean replace, ReadSettings read) {}
