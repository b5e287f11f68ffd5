/** Who may ask, and from where. */
@NullMarked
package dev.sluice.web.guard;

import org.jspecify.annotations.NullMarked;
