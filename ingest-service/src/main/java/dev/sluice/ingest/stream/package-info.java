/** Drives the sources that never end, for {@code run} and {@code serve}. */
@NullMarked
package dev.sluice.ingest.stream;

import org.jspecify.annotations.NullMarked;
