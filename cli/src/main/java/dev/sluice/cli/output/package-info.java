/** What commands print. */
@NullMarked
package dev.sluice.cli.output;

import org.jspecify.annotations.NullMarked;
