/** Gauges of a whole project, which any of its processes can read from Postgres and Kafka. */
@NullMarked
package dev.sluice.catalog.metrics;

import org.jspecify.annotations.NullMarked;
