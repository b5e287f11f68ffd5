/**
 * A real Postgres and a real Kafka broker that live for as long as some process has joined them.
 */
@NullMarked
package dev.sluice.embedded;

import org.jspecify.annotations.NullMarked;
