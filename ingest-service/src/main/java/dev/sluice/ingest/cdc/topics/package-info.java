/** The JSON topics of an existing Debezium deployment, as a source. */
@NullMarked
package dev.sluice.ingest.cdc.topics;

import org.jspecify.annotations.NullMarked;
