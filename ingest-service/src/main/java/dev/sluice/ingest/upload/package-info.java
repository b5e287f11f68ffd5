/** Deliveries that come over HTTP: kept in Kafka as they are, and relayed from there. */
@NullMarked
package dev.sluice.ingest.upload;

import org.jspecify.annotations.NullMarked;
