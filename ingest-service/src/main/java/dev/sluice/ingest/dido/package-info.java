/**
 * Reads a project of DiDo, the Dutch government's loader, and translates it to a Sluice project.
 */
@NullMarked
package dev.sluice.ingest.dido;

import org.jspecify.annotations.NullMarked;
