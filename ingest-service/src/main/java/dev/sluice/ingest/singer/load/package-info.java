/** From a tap's messages to the spans of a stream, for {@code target-postgres} and for sources. */
@NullMarked
package dev.sluice.ingest.singer.load;

import org.jspecify.annotations.NullMarked;
