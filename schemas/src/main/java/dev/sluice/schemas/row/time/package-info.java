/** Reads dates and times as people spell them, and writes them as Postgres does. */
@NullMarked
package dev.sluice.schemas.row.time;

import org.jspecify.annotations.NullMarked;
