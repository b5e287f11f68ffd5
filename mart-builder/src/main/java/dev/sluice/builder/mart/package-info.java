/** Analyses the queries of marts, gives each a table, and keeps that table equal to its query. */
@NullMarked
package dev.sluice.builder.mart;

import org.jspecify.annotations.NullMarked;
