/** What the sequencer tells the key partitions, and what they tell the writer. */
@NullMarked
package dev.sluice.builder.plan;

import org.jspecify.annotations.NullMarked;
