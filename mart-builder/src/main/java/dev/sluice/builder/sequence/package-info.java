/** The first stage of the topology: normalizes rows, and decides and orders each lane's batches. */
@NullMarked
package dev.sluice.builder.sequence;

import org.jspecify.annotations.NullMarked;
