/** Writes tables to files. */
@NullMarked
package dev.sluice.catalog.export;

import org.jspecify.annotations.NullMarked;
