package dev.sluice.ingest.origin;

import dev.sluice.schemas.project.Period;
import java.util.Optional;

/** A delivery that an entry of the project names. */
public record Found(Origin origin, Optional<Period> period) {}
