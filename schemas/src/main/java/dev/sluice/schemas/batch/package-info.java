/** Batches: the unit that a source hands over, and that becomes visible in Postgres at once. */
@NullMarked
package dev.sluice.schemas.batch;

import org.jspecify.annotations.NullMarked;
