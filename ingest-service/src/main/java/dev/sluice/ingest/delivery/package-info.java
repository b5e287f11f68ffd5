/** Deliveries: which files are pending, how they are sent, and how they are corrected. */
@NullMarked
package dev.sluice.ingest.delivery;

import org.jspecify.annotations.NullMarked;
