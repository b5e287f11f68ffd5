/** The timeline of a key, as plain functions of what was observed for it. */
@NullMarked
package dev.sluice.builder.history;

import org.jspecify.annotations.NullMarked;
