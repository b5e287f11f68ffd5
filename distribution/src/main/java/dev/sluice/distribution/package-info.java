/** Has no code of its own. Its tests run the archive, the chart and the compose file. */
@NullMarked
package dev.sluice.distribution;

import org.jspecify.annotations.NullMarked;
