/** The pages of the console. Each class reads what its templates in {@code src/main/jte} show. */
@NullMarked
package dev.sluice.web.console;

import org.jspecify.annotations.NullMarked;
