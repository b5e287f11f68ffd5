/** Tables that are divided by time: snapshots of a history, and partitioned facts. */
@NullMarked
package dev.sluice.builder.period;

import org.jspecify.annotations.NullMarked;
