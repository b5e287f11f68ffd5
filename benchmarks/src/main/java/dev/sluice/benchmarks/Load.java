package dev.sluice.benchmarks;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One delivery of the whole table, and what must hold after it.
 *
 * @param gone the earlier load's rows that this one lacks, for a peer that cannot tell by itself
 * @param closed the versions that no longer hold
 */
record Load(
    Step step,
    LocalDate period,
    Path file,
    Supplier<Stream<Row>> rows,
    Supplier<Stream<Row>> gone,
    Digest current,
    Digest closed) {}
