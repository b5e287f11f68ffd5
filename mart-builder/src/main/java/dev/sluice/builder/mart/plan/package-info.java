/** Finds the cheapest way to maintain a query that is certain to be right, and writes its SQL. */
@NullMarked
package dev.sluice.builder.mart.plan;

import org.jspecify.annotations.NullMarked;
