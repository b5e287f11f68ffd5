/** Makes, evolves and drops the tables of datasets, and carries users' objects over each change. */
@NullMarked
package dev.sluice.builder.table;

import org.jspecify.annotations.NullMarked;
