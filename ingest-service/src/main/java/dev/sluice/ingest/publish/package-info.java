/** Sends batches to Kafka, and follows them until Postgres has answered. */
@NullMarked
package dev.sluice.ingest.publish;

import org.jspecify.annotations.NullMarked;
