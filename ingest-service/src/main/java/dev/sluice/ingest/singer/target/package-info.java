/** The program {@code target-postgres}. */
@NullMarked
package dev.sluice.ingest.singer.target;

import org.jspecify.annotations.NullMarked;
