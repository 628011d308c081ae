package dev.snowfence.core.history;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.DailySpend;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesKind;
import dev.snowfence.topics.RecordKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A few figures for each day of each series, found by the series on whichever warehouse it ran. */
final class DailySpendStore {
  /** Most one-off tags and statements cost less, and no rule would miss them. */
  private static final long LEAST_KEPT = Credits.ONE / 100;

  private static final BinaryOperator<SeriesDay> DEARER =
      BinaryOperator.maxBy(
          Comparator.comparingLong((SeriesDay spent) -> spent.peak().credits())
              .thenComparing(spent -> spent.series().getName()));

  /** Days are read this many at a time, so that a poll reads no more after years than after one. */
  private static final int DAYS_A_READ = 128;

  private static final int MOST_REMEMBERED = 50_000;

  private record Stretch(String prefix, long number) {}

  private final StateTable<DailySpend> rows;

  /** The rows last read, by key. Each poll reads much what the last did. */
  private final Map<Stretch, SortedMap<String, DailySpend>> remembered = new HashMap<>();

  private int rememberedRows;

  DailySpendStore(StateTables tables) {
    rows = tables.open("daily", DailySpend.class);
  }

  /** Takes in the change from one version of a warehouse's day to the next. */
  void replace(
      ScopeKey warehouse, long day, Collection<SeriesDay> before, Collection<SeriesDay> after) {
    String suffix = '/' + RecordKeys.of(EpochHours.sortable(day), warehouse.name());
    Map<Object, SeriesDay> stored = kept(warehouse, before);
    kept(warehouse, after)
        .forEach(
            (subject, spent) -> {
              SeriesDay known = stored.remove(subject);
              if (known == null || !isAlike(known, spent)) {
                put(
                    prefix(warehouse, subject),
                    day,
                    suffix,
                    new DailySpend(
                        day,
                        warehouse.name(),
                        spent.series().getName(),
                        spent.credits(),
                        spent.peak().credits(),
                        spent.peak().goesOn()));
              }
            });
    stored.keySet().forEach(subject -> put(prefix(warehouse, subject), day, suffix, null));
  }

  /** Null deletes the row. */
  private void put(String prefix, long day, String suffix, @Nullable DailySpend row) {
    if (row == null) {
      rows.delete(prefix + suffix);
    } else {
      rows.put(prefix + suffix, row);
    }
    Map<String, DailySpend> known =
        remembered.get(new Stretch(prefix, Math.floorDiv(day, DAYS_A_READ)));
    if (known != null) {
      rememberedRows -= known.size();
      known.compute(prefix + suffix, (key, old) -> row);
      rememberedRows += known.size();
    }
  }

  /**
   * From one day to another, both included.
   *
   * @param names of a warehouse, since its own series are found only under each of those
   */
  List<DailySpend> of(List<ScopeKey> names, Series series, long first, long last) {
    if (rememberedRows > MOST_REMEMBERED) {
      remembered.clear();
      rememberedRows = 0;
    }
    List<DailySpend> found = new ArrayList<>();
    for (long n = Math.floorDiv(first, DAYS_A_READ); n <= Math.floorDiv(last, DAYS_A_READ); n++) {
      for (ScopeKey name : names) {
        Stretch stretch = new Stretch(prefix(name, series), n);
        for (DailySpend row : remembered.computeIfAbsent(stretch, this::read).values()) {
          if (row.getDay() >= first && row.getDay() <= last) {
            found.add(row);
          }
        }
      }
    }
    return found;
  }

  private SortedMap<String, DailySpend> read(Stretch stretch) {
    long first = stretch.number * DAYS_A_READ;
    SortedMap<String, DailySpend> read = new TreeMap<>();
    between(stretch.prefix, first, first + DAYS_A_READ)
        .forEach(row -> read.put(row.key(), row.value()));
    rememberedRows += 1 + read.size();
    return read;
  }

  /** For each warehouse and day, the workload of this kind that had the dearest run. */
  List<DailySpend> dearestOf(String account, WorkloadKind kind, long from, long to) {
    return Lists.transform(between(RecordKeys.of(account, kind), from, to), StateTable.Row::value);
  }

  private List<StateTable.Row<DailySpend>> between(String prefix, long from, long to) {
    return rows.range(
        prefix + '/' + EpochHours.sortable(from), prefix + '/' + EpochHours.sortable(to));
  }

  /** Each by its series, and the dearest workloads by their kinds too. */
  private static Map<Object, SeriesDay> kept(ScopeKey warehouse, Collection<SeriesDay> all) {
    Map<Object, SeriesDay> kept = Maps.newLinkedHashMapWithExpectedSize(all.size());
    for (SeriesDay spent : all) {
      if (spent.credits() >= LEAST_KEPT) {
        kept.put(spent.series(), spent);
        Labels labels = spent.labels();
        if (labels != null
            && !warehouse.isService()
            && spent.series().getKind() == SeriesKind.WORKLOAD) {
          kept.merge(labels.getWorkloadKind(), spent, DEARER);
        }
      }
    }
    return kept;
  }

  private static boolean isAlike(SeriesDay a, SeriesDay b) {
    return a.credits() == b.credits() && a.peak().equals(b.peak()) && a.series().equals(b.series());
  }

  private static String prefix(ScopeKey warehouse, Object subject) {
    if (!(subject instanceof Series series)) {
      return RecordKeys.of(warehouse.account(), subject);
    }
    String name = SeriesCatalogue.isOfWarehouse(series) ? warehouse.name() : series.getName();
    return RecordKeys.of(warehouse.account(), series.getKind() + ":" + name);
  }
}
