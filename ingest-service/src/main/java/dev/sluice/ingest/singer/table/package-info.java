/** From a stream's JSON Schema to its table, and from its records to cells. */
@NullMarked
package dev.sluice.ingest.singer.table;

import org.jspecify.annotations.NullMarked;
