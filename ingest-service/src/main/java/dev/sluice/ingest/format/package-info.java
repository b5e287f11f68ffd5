/** Splits files into rows of cells, as a stream and in bounded memory. */
@NullMarked
package dev.sluice.ingest.format;

import org.jspecify.annotations.NullMarked;
