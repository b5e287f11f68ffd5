/**
 * Checks that change nothing: of a project before it runs, and of what Postgres holds afterwards.
 */
@NullMarked
package dev.sluice.builder.verify;

import org.jspecify.annotations.NullMarked;
