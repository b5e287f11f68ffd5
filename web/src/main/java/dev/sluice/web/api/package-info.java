/** The HTTP API under {@code /v1}, as {@code openapi.yaml} describes it. */
@NullMarked
package dev.sluice.web.api;

import org.jspecify.annotations.NullMarked;
