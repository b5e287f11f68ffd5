/** Postgres as a source: its catalog, publications, slot and snapshots, and its connector. */
@NullMarked
package dev.sluice.ingest.cdc.postgres;

import org.jspecify.annotations.NullMarked;
