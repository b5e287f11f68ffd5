/** The topology's sink: commits each batch's changes to Postgres in one transaction. */
@NullMarked
package dev.sluice.builder.write;

import org.jspecify.annotations.NullMarked;
