/** Streams that come from Kafka topics: a dataset's events, and its HTTP requests. */
@NullMarked
package dev.sluice.ingest.event;

import org.jspecify.annotations.NullMarked;
