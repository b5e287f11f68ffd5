/** Mirrors a source database: snapshots of its tables, and then the changes in its log. */
@NullMarked
package dev.sluice.ingest.cdc;

import org.jspecify.annotations.NullMarked;
