/** Times Sluice beside other ways of loading the same table into the same Postgres. */
@NullMarked
package dev.sluice.benchmarks;

import org.jspecify.annotations.NullMarked;
