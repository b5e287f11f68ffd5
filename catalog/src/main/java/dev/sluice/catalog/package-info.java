/** What both services know: how to reach Postgres and Kafka, and what things are called there. */
@NullMarked
package dev.sluice.catalog;

import org.jspecify.annotations.NullMarked;
