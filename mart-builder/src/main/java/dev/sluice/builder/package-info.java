/** The mart builder: everything from the {@code batches} topic to Postgres. */
@NullMarked
package dev.sluice.builder;

import org.jspecify.annotations.NullMarked;
