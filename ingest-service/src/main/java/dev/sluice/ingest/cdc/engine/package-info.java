/** Debezium's embedded engine, as a queue of changes. It knows nothing of datasets or spans. */
@NullMarked
package dev.sluice.ingest.cdc.engine;

import org.jspecify.annotations.NullMarked;
