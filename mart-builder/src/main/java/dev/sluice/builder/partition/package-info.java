/** The second stage of the topology: each key partition stages rows, checks them and applies them. */
@NullMarked
package dev.sluice.builder.partition;

import org.jspecify.annotations.NullMarked;
