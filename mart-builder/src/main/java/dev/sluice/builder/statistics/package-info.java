/**
 * Column statistics of deliveries. Each step of a key partition summarizes its own rows and sends
 * the summaries along with its changes, and the writer adds them up. So they need no state, and are
 * committed exactly as often as the rows are.
 */
@NullMarked
package dev.sluice.builder.statistics;

import org.jspecify.annotations.NullMarked;
