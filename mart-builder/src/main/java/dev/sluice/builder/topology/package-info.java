/** Runs the sequencer and the key partitions as one Kafka Streams application. */
@NullMarked
package dev.sluice.builder.topology;

import org.jspecify.annotations.NullMarked;
