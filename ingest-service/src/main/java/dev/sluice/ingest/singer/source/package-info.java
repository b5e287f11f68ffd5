/** A project's {@code singer} sources: taps that Sluice runs itself. */
@NullMarked
package dev.sluice.ingest.singer.source;

import org.jspecify.annotations.NullMarked;
