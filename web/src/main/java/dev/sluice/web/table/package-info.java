/** Reads users' tables, for the console and the map. */
@NullMarked
package dev.sluice.web.table;

import org.jspecify.annotations.NullMarked;
