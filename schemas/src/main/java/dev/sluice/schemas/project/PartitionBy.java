package dev.sluice.schemas.project;

/** How the table of an {@code append} dataset is partitioned. */
public record PartitionBy(String column, Cadence cadence) {}
