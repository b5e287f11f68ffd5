/** Turns the text of one cell into the text that Postgres prints for that value in {@code COPY}. */
@NullMarked
package dev.sluice.schemas.row.type;

import org.jspecify.annotations.NullMarked;
