/** One class for each command. */
@NullMarked
package dev.sluice.cli.command;

import org.jspecify.annotations.NullMarked;
