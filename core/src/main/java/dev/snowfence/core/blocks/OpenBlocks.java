package dev.snowfence.core.blocks;

import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.state.LedgerSegment;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Keeps the blocks that are in use decoded. It lets the others go soon, since each garbage
 * collection must copy what it keeps.
 */
final class OpenBlocks {
  /**
   * A block is closed once other blocks have had this many uses, and one more for each of its
   * entries. So opening it again costs no more than the work in between did.
   */
  private static final int IDLE_USES = 2_000;

  /**
   * Besides twice the largest block, so that two very busy warehouses do not displace each other.
   */
  private static final int MOST_ENTRIES = 100_000;

  private record Place(ScopeKey warehouse, long hour) {}

  private static final class Open {
    final HourBlock block;
    long lastUse;

    Open(HourBlock block) {
      this.block = block;
    }
  }

  private final StateTable<LedgerSegment> segments;

  /** The least recently used first. */
  private final Map<Place, Open> open = new LinkedHashMap<>(16, 0.75f, true);

  /** Those that may have changed since they were stored. */
  private final Set<HourBlock> unsaved = new LinkedHashSet<>();

  private long uses;

  /** The uses, and the entries that were read, since unneeded blocks were last looked for. */
  private long work;

  OpenBlocks(StateTables tables) {
    segments = tables.open("block", LedgerSegment.class);
  }

  HourBlock get(ScopeKey warehouse, long hour) {
    Open found = open.computeIfAbsent(new Place(warehouse, hour), this::read);
    found.lastUse = ++uses;
    work++;
    unsaved.add(found.block);
    return found.block;
  }

  private Open read(Place place) {
    HourBlock block = new HourBlock(segments, place.warehouse.key(place.hour));
    work += block.entries().size();
    return new Open(block);
  }

  /** Counts as a use of each of its entries. */
  HourBlock getWhole(ScopeKey warehouse, long hour) {
    uses += get(warehouse, hour).entries().size();
    return get(warehouse, hour);
  }

  /** Stores every change, and closes the blocks that are no longer needed. */
  void save() {
    unsaved.forEach(HourBlock::save);
    unsaved.clear();
    // Looking passes every open block, so it waits until as much other work has been done.
    if (work >= open.size()) {
      work = 0;
      closeUnneeded();
    }
  }

  private void closeUnneeded() {
    long entries = 0;
    long largest = 0;
    for (Open each : open.values()) {
      entries += each.block.entries().size();
      largest = Math.max(largest, each.block.entries().size());
    }
    for (Iterator<Open> oldest = open.values().iterator(); oldest.hasNext(); ) {
      Open next = oldest.next();
      int size = next.block.entries().size();
      if (uses - next.lastUse >= IDLE_USES + size || entries > MOST_ENTRIES + 2 * largest) {
        oldest.remove();
        entries -= size;
      }
    }
  }
}
