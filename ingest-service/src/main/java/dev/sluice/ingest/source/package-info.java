/** What the sources that find their own tables have in common. */
@NullMarked
package dev.sluice.ingest.source;

import org.jspecify.annotations.NullMarked;
