/** The program's log, as text or as JSON lines. */
@NullMarked
package dev.sluice.cli.log;

import org.jspecify.annotations.NullMarked;
