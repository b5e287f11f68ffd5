/** Rows: as read from a source, and as canonical {@code COPY} text. */
@NullMarked
package dev.sluice.schemas.row;

import org.jspecify.annotations.NullMarked;
