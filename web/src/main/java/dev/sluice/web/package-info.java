/** What a running service answers over HTTP. */
@NullMarked
package dev.sluice.web;

import org.jspecify.annotations.NullMarked;
