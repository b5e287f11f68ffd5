/** Singer's messages, schemas and config files, as taps and targets share them. */
@NullMarked
package dev.sluice.ingest.singer.protocol;

import org.jspecify.annotations.NullMarked;
