package dev.sluice.builder.sequence;

import dev.sluice.builder.plan.Action;
import dev.sluice.builder.plan.Bundle;
import dev.sluice.builder.plan.Plan;
import dev.sluice.builder.plan.Standing;
import dev.sluice.schemas.batch.Counts;
import dev.sluice.schemas.batch.Coverage;
import dev.sluice.schemas.batch.Delivery;
import dev.sluice.schemas.batch.Request;
import dev.sluice.schemas.batch.Span;
import dev.sluice.schemas.project.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Decides on a span as a whole. It never waits behind a delivery that is being checked.
 *
 * @param parts those of its batches that have not been discarded
 * @param last the stream's last accepted span
 */
record SpanDecision(Span span, List<Decision> parts, Optional<UUID> last) {

  /** Returns why nothing of the span may be applied, if that is so. */
  Optional<String> fault() {
    if (span.after().isPresent() && !span.after().equals(last)) {
      return Optional.of("it does not continue its stream's last span");
    }
    if (parts.size() < span.parts().size()
        || IntStream.range(0, parts.size())
            .anyMatch(i -> parts.get(i).progress().chunks() != span.parts().get(i).chunks())) {
      return Optional.of(Decision.INCOMPLETE);
    }
    return parts.stream().allMatch(Decision::inGeneration)
        ? Optional.empty()
        : Optional.of(Decision.MISMATCH);
  }

  /** Returns a plan for each part. The first binds the others to it. */
  List<Plan> plans(int track, int keyPartitions) {
    List<Plan> plans = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Decision part = parts.get(i);
      Span.Remarks remarks = span.parts().get(i).remarks();
      Counts counts = part.progress().counts().plus(remarks.unsent());
      long sentAt = ((Request.Stream) part.begin().request()).sentAt();
      plans.add(
          part.plan(
              new Action.Stream(streamOf(part), counts, remarks, sentAt), track, keyPartitions));
    }
    List<Standing> standings = plans.stream().map(Plan::standing).toList();
    plans.set(
        0,
        plans.get(0).leading(new Bundle(span.stream(), span.after(), span.position(), standings)));
    return plans;
  }

  /** Returns the delivery that stands for all of a dataset's streamed rows. */
  private static Delivery streamOf(Decision part) {
    Definition definition = part.begin().definition();
    Request.Stream request = (Request.Stream) part.begin().request();
    return part.deliveries().stream()
        .filter(Delivery::streaming)
        .findFirst()
        .orElseGet(
            () ->
                Delivery.stream(
                    definition.source().orElse(Delivery.EVENTS),
                    request.sentAt(),
                    Coverage.of(definition, request.settings(), request.layout())));
  }
}
