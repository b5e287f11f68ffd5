package dev.sluice.ingest.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.Session;
import dev.sluice.catalog.ledger.EventIds;
import dev.sluice.ingest.format.Event;
import dev.sluice.ingest.format.EventSplitter;
import dev.sluice.ingest.publish.Outlet;
import dev.sluice.ingest.publish.Part;
import dev.sluice.schemas.project.Dataset;
import dev.sluice.schemas.row.Heading;
import dev.sluice.schemas.row.Reject;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Writes a dataset's events to a stream, and leaves out those whose ids are known: from Postgres,
 * or from spans that are still on their way there.
 */
final class EventWriter {
  /** Ids are looked up for so many events at a time. */
  private static final int BLOCK_EVENTS = 2000;

  private static final int BLOCK_CHARS = 4 << 20;

  private record Incoming(Event event, Heading heading, Optional<UUID> id) {}

  private final Dataset dataset;
  private final Outlet outlet;
  private final EventSplitter splitter;
  private final EventIds stored;
  private final List<Incoming> block = new ArrayList<>();

  /** By id, the number of the span that carries it; the oldest first. */
  private final Map<UUID, Long> underWay = new LinkedHashMap<>();

  private long blockChars;

  EventWriter(Dataset dataset, ZoneId zone, Outlet outlet, Session session) {
    this.dataset = dataset;
    this.outlet = outlet;
    splitter = new EventSplitter(dataset, zone);
    stored = new EventIds(session);
  }

  EventSplitter splitter() {
    return splitter;
  }

  Part part() {
    return outlet.part(dataset, splitter.layout());
  }

  /** Takes the next event. It is in the open span once {@link #flush} has returned. */
  void add(Event event, Reject.Received received, long place) {
    block.add(
        new Incoming(
            event, event.heading(received, place), event.id().map(id -> digest("event", id))));
    blockChars += event.text().length();
    // Only ids gain by waiting for each other.
    if (block.get(0).id.isEmpty() || block.size() >= BLOCK_EVENTS || blockChars >= BLOCK_CHARS) {
      flush();
    }
  }

  /** Tells whether a request's idempotency key is new, and has it known from here on. */
  boolean admit(String key) {
    UUID id = digest("request", key);
    boolean known = known(List.of(id)).test(id);
    if (!known) {
      remember(id);
    }
    return !known;
  }

  void flush() {
    if (block.isEmpty()) {
      return;
    }
    Part part = part();
    Predicate<UUID> known =
        block.get(0).id.isEmpty()
            ? id -> false
            : known(block.stream().flatMap(incoming -> incoming.id.stream()).toList());
    for (Incoming incoming : block) {
      if (incoming.id.filter(known).isPresent()) {
        part.repeated(1);
        continue;
      }
      part.write(
          incoming.heading,
          (out, line) -> splitter.write(incoming.event, line, out).forEach(part::ignored));
      // The id of a rejected event stays free for the corrected one.
      if (incoming.id.isPresent() && part.lastRowIsGood()) {
        remember(incoming.id.get());
      }
    }
    block.clear();
    blockChars = 0;
  }

  private Predicate<UUID> known(List<UUID> ids) {
    Iterator<Long> spans = underWay.values().iterator();
    while (spans.hasNext() && spans.next() < outlet.committedSpans()) {
      spans.remove();
    }
    Set<UUID> committed = stored.known(ids);
    return id -> committed.contains(id) || underWay.containsKey(id);
  }

  private void remember(UUID id) {
    underWay.put(id, outlet.openSpan());
    part().remember(id);
  }

  private UUID digest(String kind, String id) {
    return UUID.nameUUIDFromBytes(
        (outlet.entry(dataset).id() + " " + kind + " " + id).getBytes(UTF_8));
  }
}
