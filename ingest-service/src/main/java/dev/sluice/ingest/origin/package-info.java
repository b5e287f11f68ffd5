/** Where deliveries come from, and which of them a project's entries name. */
@NullMarked
package dev.sluice.ingest.origin;

import org.jspecify.annotations.NullMarked;
