/** Puts the services together for a command. */
@NullMarked
package dev.sluice.cli.wiring;

import org.jspecify.annotations.NullMarked;
