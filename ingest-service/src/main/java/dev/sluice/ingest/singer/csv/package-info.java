/** The program {@code target-csv}. */
@NullMarked
package dev.sluice.ingest.singer.csv;

import org.jspecify.annotations.NullMarked;
