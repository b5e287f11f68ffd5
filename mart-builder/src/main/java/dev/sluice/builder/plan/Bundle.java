package dev.sluice.builder.plan;

import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Tells the writer that a batch and the next ones are the parts of a {@link Span}. */
public record Bundle(
    String stream, Optional<UUID> after, Optional<String> position, List<Standing> parts) {}
