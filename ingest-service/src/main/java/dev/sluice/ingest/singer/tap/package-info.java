/** The program {@code tap-postgres}. */
@NullMarked
package dev.sluice.ingest.singer.tap;

import org.jspecify.annotations.NullMarked;
