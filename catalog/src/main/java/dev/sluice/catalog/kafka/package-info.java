/** A project's topics, and how they are kept in agreement with Postgres. */
@NullMarked
package dev.sluice.catalog.kafka;

import org.jspecify.annotations.NullMarked;
