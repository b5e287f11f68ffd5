package dev.sluice.builder.plan;

/**
 * Where the stream state of a dataset stood before a batch. Postgres must agree.
 *
 * @param bulk whether the batch brings many keyed rows
 */
public record Standing(
    String dataset, long generation, int revision, long lastBatch, boolean bulk) {}
