/** What a project folder declares, and the definitions that the ledger derives from it. */
@NullMarked
package dev.sluice.schemas.project;

import org.jspecify.annotations.NullMarked;
