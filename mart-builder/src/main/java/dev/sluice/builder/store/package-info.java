/** The layout of the key partitions' state: staged rows, current versions and past observations. */
@NullMarked
package dev.sluice.builder.store;

import org.jspecify.annotations.NullMarked;
