package dev.snowfence.core.history;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.state.PackedSeriesDay;
import dev.snowfence.state.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Each series' days. Those last used stay in memory, since each poll reads much what the last did.
 */
final class SeriesDayStore {
  /** Unpacked, they take about ten times as much. */
  private static final int MOST_PACKED_BYTES = 8 * 1024 * 1024;

  /** What a day takes in memory beside its hours, on the scale of their packed bytes. */
  private static final int BYTES_A_DAY = 100;

  private static final int MOST_LISTED_SERIES = 20_000;

  private static final int MOST_HASHES = 2_000_000;

  /** What a day takes in memory beside its hashes, on their scale. */
  private static final int HASHES_A_DAY = 32;

  private record Day(String warehouse, long day) {}

  private record Owner(String warehouse, Series series) {}

  private final StateTable<PackedSeriesDay> table;
  private final Map<Day, Map<Series, SeriesDay>> listed = new HashMap<>();
  private final Map<Owner, Map<Long, Optional<SeriesDay>>> bySeries = new HashMap<>();

  /**
   * The sorted hashes of each listed day's series, which are kept for much longer. Without them, a
   * series that is new would be looked for on each of 35 days.
   */
  private final Map<Day, int[]> hashes = new HashMap<>();

  private long keptHashes;
  private long listedSeries;
  private long packedBytes;

  SeriesDayStore(StateTables tables) {
    table = tables.open("series", PackedSeriesDay.class);
  }

  @Nullable SeriesDay get(ScopeKey warehouse, long day, Series series) {
    return Iterables.getFirst(get(warehouse, day, day, series), null);
  }

  /** Those that it has from one day to another, both included, in order. */
  List<SeriesDay> get(ScopeKey warehouse, long first, long last, Series series) {
    if (packedBytes > MOST_PACKED_BYTES) {
      bySeries.clear();
      packedBytes = 0;
    }
    Owner owner = new Owner(warehouse.key(), series);
    Map<Long, Optional<SeriesDay>> known = bySeries.getOrDefault(owner, new HashMap<>());
    List<SeriesDay> days = new ArrayList<>();
    for (long day = first; day <= last; day++) {
      Optional<SeriesDay> found = known.get(day);
      if (found == null && mayHave(warehouse, day, series)) {
        found = Optional.ofNullable(read(warehouse, day, series));
        known.put(day, found);
        bySeries.put(owner, known);
        packedBytes += weight(found);
      }
      if (found != null) {
        found.ifPresent(days::add);
      }
    }
    return days;
  }

  private boolean mayHave(ScopeKey warehouse, long day, Series series) {
    int[] sorted = hashes.get(new Day(warehouse.key(), day));
    return sorted == null || Arrays.binarySearch(sorted, series.hashCode()) >= 0;
  }

  private @Nullable SeriesDay read(ScopeKey warehouse, long day, Series series) {
    Map<Series, SeriesDay> all = listed.get(new Day(warehouse.key(), day));
    if (all != null) {
      return all.get(series);
    }
    PackedSeriesDay stored = table.get(key(warehouse, day, series));
    return stored == null ? null : new SeriesDay(day, stored);
  }

  /** In the order of their keys. */
  Map<Series, SeriesDay> all(ScopeKey warehouse, long day) {
    Map<Series, SeriesDay> all = listed.get(new Day(warehouse.key(), day));
    if (all == null) {
      all =
          inOrder(
              warehouse,
              day,
              Lists.transform(
                  table.under(warehouse.key(day)), row -> new SeriesDay(day, row.value())));
      list(warehouse, day, all);
      hash(warehouse, day, all.keySet());
    }
    return all;
  }

  private void list(ScopeKey warehouse, long day, Map<Series, SeriesDay> all) {
    if (listedSeries > MOST_LISTED_SERIES) {
      listed.clear();
      listedSeries = 0;
    }
    Map<Series, SeriesDay> before = listed.put(new Day(warehouse.key(), day), all);
    listedSeries += all.size() - (before == null ? -1 : before.size());
  }

  private void hash(ScopeKey warehouse, long day, Set<Series> all) {
    if (keptHashes > MOST_HASHES) {
      hashes.clear();
      keptHashes = 0;
    }
    int[] sorted = all.stream().mapToInt(Series::hashCode).sorted().toArray();
    int[] before = hashes.put(new Day(warehouse.key(), day), sorted);
    keptHashes += sorted.length - (before == null ? -HASHES_A_DAY : before.length);
  }

  /** Stores the difference between two versions of a warehouse's day. */
  void replace(
      ScopeKey warehouse, long day, Map<Series, SeriesDay> before, Map<Series, SeriesDay> after) {
    after.forEach(
        (series, spent) -> {
          if (!spent.equals(before.get(series))) {
            table.put(key(warehouse, day, series), spent.packed());
            forget(warehouse, day, series);
          }
        });
    for (Series gone : Sets.difference(before.keySet(), after.keySet())) {
      table.delete(key(warehouse, day, gone));
      forget(warehouse, day, gone);
    }
    if (before.keySet().containsAll(after.keySet())) {
      list(warehouse, day, after);
    } else {
      list(warehouse, day, inOrder(warehouse, day, after.values()));
      hash(warehouse, day, after.keySet());
    }
  }

  private static Map<Series, SeriesDay> inOrder(
      ScopeKey warehouse, long day, Collection<SeriesDay> all) {
    Map<String, SeriesDay> byKey = new TreeMap<>();
    all.forEach(spent -> byKey.put(key(warehouse, day, spent.series()), spent));
    return Maps.uniqueIndex(byKey.values(), SeriesDay::series);
  }

  private void forget(ScopeKey warehouse, long day, Series series) {
    Map<Long, Optional<SeriesDay>> known = bySeries.get(new Owner(warehouse.key(), series));
    Optional<SeriesDay> gone = known == null ? null : known.remove(day);
    packedBytes -= gone == null ? 0 : weight(gone);
  }

  private static String key(ScopeKey warehouse, long day, Series series) {
    return warehouse.key(day, series.getKind() + ":" + series.getName());
  }

  private static int weight(Optional<SeriesDay> day) {
    return BYTES_A_DAY + day.map(known -> known.packed().getHours().remaining()).orElse(0);
  }
}
