package dev.sluice.schemas.project;

/**
 * The span of time that a delivery reports on.
 *
 * @param name as the user spelled it
 * @param identity the same for all spellings of one period, such as 2024-M9 and 2024-09
 * @param startMicros since 1970 in UTC, or {@link Micros#ALWAYS} for {@code initial}
 */
public record Period(String name, String identity, long startMicros) {}
