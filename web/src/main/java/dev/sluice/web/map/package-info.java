/** The map of a mart, for the console and as a file. */
@NullMarked
package dev.sluice.web.map;

import org.jspecify.annotations.NullMarked;
