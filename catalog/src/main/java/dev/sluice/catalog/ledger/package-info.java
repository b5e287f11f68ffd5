/** The ledger: the tables of the meta schema, which record all that Sluice has done. */
@NullMarked
package dev.sluice.catalog.ledger;

import org.jspecify.annotations.NullMarked;
