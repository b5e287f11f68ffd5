/** The building blocks of every stored format. */
@NullMarked
package dev.sluice.schemas.codec;

import org.jspecify.annotations.NullMarked;
