/** Column statistics, as the writer stores them and as commands and pages read them. */
@NullMarked
package dev.sluice.catalog.statistics;

import org.jspecify.annotations.NullMarked;
