package dev.snowfence.core.store;

import dev.snowfence.state.KeyFilter;
import dev.snowfence.topics.RecordKeys;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * A table that is asked about every query, and has a row for few. Each hour has a small filter of
 * its keys, so most questions need no read.
 */
public final class SparseTable<V extends SpecificRecord> {
  /** Part of the stored format. A filter is too short to be worth compressing. */
  private static final int BITS = 3900;

  private static final int MOST_OPEN = 1_000;

  private record Group(String owner, long hour) {
    String key() {
      return RecordKeys.of(owner, EpochHours.sortable(hour));
    }
  }

  private final StateTable<V> rows;
  private final StateTable<KeyFilter> filters;
  private final Map<Group, BitSet> open = new HashMap<>();

  /** Only one object may use a name at once. */
  public SparseTable(StateTables tables, String name, Class<V> type) {
    rows = tables.open(name, type);
    filters = tables.open(name + "-filter", KeyFilter.class);
  }

  public @Nullable V get(String owner, long hour, String key) {
    Group group = new Group(owner, hour);
    return filter(group).get(bitOf(key)) ? rows.get(group.key() + '/' + key) : null;
  }

  public void put(String owner, long hour, String key, V value) {
    Group group = new Group(owner, hour);
    rows.put(group.key() + '/' + key, value);
    BitSet filter = filter(group);
    if (!filter.get(bitOf(key))) {
      filter.set(bitOf(key));
      filters.put(group.key(), new KeyFilter(ByteBuffer.wrap(filter.toByteArray())));
    }
  }

  private BitSet filter(Group group) {
    BitSet filter = open.get(group);
    if (filter == null) {
      KeyFilter stored = filters.get(group.key());
      filter = stored == null ? new BitSet() : BitSet.valueOf(stored.getBits());
      if (open.size() == MOST_OPEN) {
        open.clear();
      }
      open.put(group, filter);
    }
    return filter;
  }

  private static int bitOf(String key) {
    return Math.floorMod(key.hashCode(), BITS);
  }
}
