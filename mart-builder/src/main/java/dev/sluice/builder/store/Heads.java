package dev.sluice.builder.store;

import dev.sluice.builder.plan.HashRange;
import dev.sluice.builder.plan.Keyed;
import dev.sluice.builder.plan.StagedRow;
import dev.sluice.schemas.codec.ByteReader;
import dev.sluice.schemas.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * The heads of one dataset's keys in one partition.
 *
 * <p>A store entry, and its changelog record, costs far more than the bytes of a row. So heads are
 * packed into pages, which makes bulk loads cheap, and scattered changes go to an overlay, which
 * keeps those cheap too. A scan folds the overlay into any page of which much has changed.
 */
public final class Heads {
  private static final int PAGE_BYTES = 32 << 10;

  /**
   * A page is written anew once more than one in this many of its heads would be in the overlay.
   */
  private static final int REWRITE_RATIO = 4;

  private final SortedBytes store;
  private final long generation;

  /** Gives a key its next head, or returns the same one. */
  public interface Reviser {
    Head revise(Head head, List<StagedRow> rows);
  }

  /** A page holds the keys after the page before it, up to its last hash. */
  private record Page(long lastHash, List<Head> heads) {
    static final Page PAST_THE_LAST = new Page(HashRange.ALL.to(), List.of());
  }

  public Heads(SortedBytes store, long generation) {
    this.store = store;
    this.generation = generation;
  }

  /** Revises the keys that have rows, which are in key order. */
  public void reviseSome(List<StagedRow> rows, Reviser reviser) {
    PageCursor pages = new PageCursor(store, generation);
    for (Run<StagedRow> run = new Run<>(rows); run.hasNext(); ) {
      Keyed key = run.peek();
      byte[] newer = store.get(overlayKey(key));
      Head head = newer != null ? Head.read(Area.open(newer)) : pages.find(key);
      Head next = reviser.revise(head, run.take(key));
      if (!next.equals(head)) {
        putInOverlay(next);
      }
    }
  }

  /** Revises every key of a range that has a head or has rows, which are in key order. */
  public void reviseAll(HashRange range, List<StagedRow> rows, Reviser reviser) {
    List<Head> newer = new ArrayList<>();
    store.forEach(
        Area.OVERLAY.key(generation, range.from()).toArray(),
        Area.OVERLAY.key(generation, range.to()).toArray(),
        (key, value) -> newer.add(Head.read(Area.open(value))));
    newer.sort(Keyed::compare);
    Run<Head> overlay = new Run<>(newer);
    Run<StagedRow> said = new Run<>(rows);
    for (Page page : pages(range)) {
      revisePage(page, range, overlay, said, reviser);
    }
  }

  /** Removes all that the generation holds in a range. Ranges must follow each other in order. */
  public void clear(HashRange range) {
    List<byte[]> keys = new ArrayList<>();
    for (Area area : Area.values()) {
      store.forEach(
          area.key(generation, range.from()).toArray(),
          area.key(generation, range.to()).toArray(),
          (key, value) -> keys.add(key));
    }
    keys.forEach(store::remove);
  }

  private void revisePage(
      Page page, HashRange range, Run<Head> overlay, Run<StagedRow> said, Reviser reviser) {
    Run<Head> packed = new Run<>(page.heads);
    List<Head> result = new ArrayList<>(page.heads.size());
    List<Head> overlaid = new ArrayList<>();
    List<Head> changed = new ArrayList<>();
    for (Keyed key = Run.first(packed, overlay, said);
        key != null && key.hash() <= page.lastHash;
        key = Run.first(packed, overlay, said)) {
      Head old = packed.takeOne(key);
      Head newer = overlay.takeOne(key);
      if (newer != null) {
        overlaid.add(newer);
      }
      Head head = newer != null ? newer : old != null ? old : Head.blank(key);
      Head next = range.contains(key.hash()) ? reviser.revise(head, said.take(key)) : head;
      if (!next.equals(head)) {
        changed.add(next);
      }
      if (!next.isBlank()) {
        result.add(next);
      }
    }
    if (changed.isEmpty()
        || (changed.size() + overlaid.size()) * REWRITE_RATIO <= page.heads.size()) {
      changed.forEach(this::putInOverlay);
      return;
    }
    overlaid.forEach(head -> store.remove(overlayKey(head)));
    if (!page.heads.isEmpty()) {
      store.remove(Area.PAGES.key(generation, page.lastHash).toArray());
    }
    pack(result);
  }

  private void pack(List<Head> heads) {
    ByteWriter page = Area.value(2 * PAGE_BYTES);
    int empty = page.size();
    for (int i = 0; i < heads.size(); i++) {
      Head head = heads.get(i);
      head.write(page);
      if (i + 1 == heads.size()
          || (page.size() >= PAGE_BYTES && heads.get(i + 1).hash() != head.hash())) {
        store.put(Area.PAGES.key(generation, head.hash()).toArray(), page.toArray());
        page.truncate(empty);
      }
    }
  }

  /** Returns the pages that cover a range; the first and the last may reach beyond it. */
  private List<Page> pages(HashRange range) {
    List<Page> pages = new ArrayList<>();
    store.scan(
        Area.PAGES.key(generation, range.from()).toArray(),
        Area.PAGES.key(generation, HashRange.ALL.to()).toArray(),
        (key, value) -> {
          List<Head> heads = new ArrayList<>();
          for (ByteReader in = Area.open(value); in.hasMore(); ) {
            heads.add(Head.read(in));
          }
          Page page = new Page(heads.get(heads.size() - 1).hash(), heads);
          pages.add(page);
          return page.lastHash + 1 < range.to();
        });
    if (pages.isEmpty() || pages.get(pages.size() - 1).lastHash + 1 < range.to()) {
      pages.add(Page.PAST_THE_LAST);
    }
    return pages;
  }

  private void putInOverlay(Head head) {
    ByteWriter value = Area.value(256);
    head.write(value);
    store.put(overlayKey(head), value.toArray());
  }

  private byte[] overlayKey(Keyed key) {
    return Area.OVERLAY.key(generation, key.hash()).put(key.key()).toArray();
  }
}
