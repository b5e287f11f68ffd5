/** Drafts a project from sample files. */
@NullMarked
package dev.sluice.ingest.draft;

import org.jspecify.annotations.NullMarked;
