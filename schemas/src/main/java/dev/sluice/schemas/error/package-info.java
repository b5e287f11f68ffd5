/** The failures that users can act on, and the codes that classify bad rows. */
@NullMarked
package dev.sluice.schemas.error;

import org.jspecify.annotations.NullMarked;
