package dev.sluice.builder.store;

import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.schemas.codec.ByteReader;

/** Looks keys up in their pages, in key order. It reads no head but those that are asked for. */
final class PageCursor {
  private final SortedBytes store;
  private final long generation;
  private long lastHash = -1;
  private ByteReader page = new ByteReader(new byte[0]);

  PageCursor(SortedBytes store, long generation) {
    this.store = store;
    this.generation = generation;
  }

  Head find(Keyed key) {
    if (lastHash < key.hash()) {
      turnTo(key.hash());
    }
    while (page.hasMore()) {
      int start = page.position();
      if (Head.skip(page) >= key.hash()) {
        page.skip(start - page.position());
        Head head = Head.read(page);
        int order = Keyed.compare(head, key);
        if (order == 0) {
          return head;
        }
        if (order > 0) {
          page.skip(start - page.position());
          break;
        }
      }
    }
    return Head.blank(key);
  }

  private void turnTo(long hash) {
    lastHash = HashRange.ALL.to();
    page = new ByteReader(new byte[0]);
    store.scan(
        Area.PAGES.key(generation, hash).toArray(),
        Area.PAGES.key(generation, HashRange.ALL.to()).toArray(),
        (key, value) -> {
          lastHash = Area.hashOf(key);
          page = Area.open(value);
          return false;
        });
  }
}
