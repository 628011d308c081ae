package dev.snowfence.core.history;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.snowfence.core.ledger.DirtyHour;
import dev.snowfence.core.ledger.DirtyHours;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Writer;
import dev.snowfence.state.ExtraUse;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Adds billed cloud services to the history of the workloads that used them. Snowflake bills only
 * what passes a tenth of the whole account's compute on a UTC day, so the first stage cannot.
 */
public final class BilledCloudServices {
  private static final int WEEK = 7;

  private record Workload(ScopeKey warehouse, SeriesDay day, long used, long rise) {}

  private final SpendHistory history;
  private final DirtyHours days;
  private final DirtyHours unjudged;

  /** Hours that change are marked as unjudged. */
  public BilledCloudServices(StateTables tables, SpendHistory history, DirtyHours unjudged) {
    this.history = history;
    this.unjudged = unjudged;
    days = new DirtyHours(tables, "cloud");
  }

  /** Notes that a warehouse's history has changed on the day of this hour. */
  public void mark(Writer writer, String account, long hour) {
    days.mark(writer, key(account), EpochHours.day(hour) * EpochHours.A_DAY, 0);
  }

  /** Works out the next marked day. False if none was left. */
  public boolean billNextDay(Writer writer, String account, SourceCoverage coverage) {
    List<DirtyHour> next = days.nextToPrice(writer, key(account));
    if (next.isEmpty()) {
      days.clear(writer, key(account));
      return false;
    }
    long day = EpochHours.day(next.get(0).hour());
    List<ScopeKey> warehouses =
        history.names.of(account).stream()
            .map(each -> new ScopeKey(account, each.getName()))
            .filter(each -> !each.isService())
            .toList();
    long billed = billed(warehouses, day, coverage);
    if (billed > 0 || sum(warehouses, day, ExtraCredits.CLOUD_SERVICES::in) > 0) {
      charge(writer, warehouses, day, billed);
    }
    days.pricedThrough(writer, key(account), next.get(0).hour());
    return true;
  }

  /** What is in doubt is taken to be free. */
  private long billed(List<ScopeKey> warehouses, long day, SourceCoverage coverage) {
    long first = day * EpochHours.A_DAY;
    long used = sum(warehouses, day, BilledCloudServices::used);
    if (used == 0
        || coverage
            .has(SeriesCatalogue.METER, first - EpochHours.A_DAY, 2 * EpochHours.A_DAY)
            .isEmpty()) {
      return 0; // Queries alone do not show the compute.
    }
    long billed = beyondAllowance(used, compute(warehouses, day));
    if (billed > 0 && !coverage.has(SeriesCatalogue.METER, first + EpochHours.A_DAY - 1)) {
      // The rest of the day will raise the allowance, as it did yesterday and a week ago.
      long usual = Math.max(compute(warehouses, day - 1), compute(warehouses, day - WEEK));
      return Math.min(billed, beyondAllowance(used, usual));
    }
    return billed;
  }

  private static long beyondAllowance(long used, long compute) {
    return used - BillLine.forgivenCloud(ServiceNames.WAREHOUSES, compute, used);
  }

  private long compute(List<ScopeKey> warehouses, long day) {
    long compute = 0;
    for (ScopeKey each : warehouses) {
      compute +=
          Math.max(
              sum(each, day, SeriesCatalogue.METER, SeriesHour::getNanocredits),
              sum(
                  each,
                  day,
                  SeriesCatalogue.QUERIES,
                  hour -> hour.getNanocredits() - ExtraCredits.allIn(hour)));
    }
    return compute;
  }

  /**
   * Those who use more than a week ago pay first, and then the largest users. Shared in proportion,
   * one crawler would make everyone's cloud services look new.
   */
  private void charge(Writer writer, List<ScopeKey> warehouses, long day, long billed) {
    List<Workload> workloads = new ArrayList<>();
    for (ScopeKey warehouse : warehouses) {
      for (SeriesDay spent : history.days.all(warehouse, day).values()) {
        long used = spent.hours().stream().mapToLong(BilledCloudServices::used).sum();
        if (spent.series().getKind() == SeriesKind.WORKLOAD && used > 0) {
          long before = sum(warehouse, day - WEEK, spent.series(), BilledCloudServices::used);
          workloads.add(new Workload(warehouse, spent, used, Math.max(0, used - before)));
        }
      }
    }
    IdentityHashMap<Workload, Long> charges = new IdentityHashMap<>();
    long left = billed;
    workloads.sort(Comparator.comparingLong(Workload::rise).reversed());
    for (Workload each : workloads) {
      charges.put(each, Math.min(left, each.rise));
      left -= Math.min(left, each.rise);
    }
    workloads.sort(Comparator.comparingLong(Workload::used).reversed());
    for (Workload each : workloads) {
      long more = Math.min(left, each.used - each.rise);
      charges.merge(each, more, Long::sum);
      left -= more;
    }
    for (ScopeKey warehouse : warehouses) {
      Multimap<SeriesDay, SeriesHour> changed = LinkedListMultimap.create();
      Map<Long, Long> byHour = new HashMap<>();
      for (Workload each : workloads) {
        if (each.warehouse.equals(warehouse)) {
          // A workload's first cloud services of the day are its free ones.
          long unplaced = charges.getOrDefault(each, 0L);
          for (SeriesHour hour : Lists.reverse(each.day.hours())) {
            long part = Math.min(unplaced, used(hour));
            unplaced -= part;
            byHour.merge(hour.getHour(), part, Long::sum);
            revise(each.day, hour, part, changed);
          }
        }
      }
      SeriesDay all = history.days.get(warehouse, day, SeriesCatalogue.QUERIES);
      if (all != null) {
        all.hours()
            .forEach(hour -> revise(all, hour, byHour.getOrDefault(hour.getHour(), 0L), changed));
      }
      if (!changed.isEmpty()) {
        history.replace(warehouse, day, changed);
        changed.values().forEach(hour -> unjudged.mark(writer, warehouse, hour.getHour(), 0));
      }
    }
  }

  private static void revise(
      SeriesDay series, SeriesHour hour, long billed, Multimap<SeriesDay, SeriesHour> changed) {
    ExtraUse use = hour.getExtra();
    if (use != null && use.getBilledCloud() != billed) {
      long more = billed - use.getBilledCloud();
      changed.put(
          series,
          SeriesHour.newBuilder(hour)
              .setNanocredits(hour.getNanocredits() + more)
              .setAsEstimated(hour.getAsEstimated() + more)
              .setExtra(ExtraUse.newBuilder(use).setBilledCloud(billed).build())
              .build());
    }
  }

  private static long used(SeriesHour hour) {
    ExtraUse use = hour.getExtra();
    return use == null ? 0 : use.getCloud();
  }

  private long sum(List<ScopeKey> warehouses, long day, ToLongFunction<SeriesHour> figure) {
    return warehouses.stream()
        .mapToLong(each -> sum(each, day, SeriesCatalogue.QUERIES, figure))
        .sum();
  }

  private long sum(ScopeKey warehouse, long day, Series series, ToLongFunction<SeriesHour> figure) {
    return hours(warehouse, day, series).stream().mapToLong(figure).sum();
  }

  private List<SeriesHour> hours(ScopeKey warehouse, long day, Series series) {
    SeriesDay known = history.days.get(warehouse, day, series);
    return known == null ? List.of() : known.hours();
  }

  private static ScopeKey key(String account) {
    return ScopeKey.ofService(account, ServiceNames.CLOUD_SERVICES);
  }
}
