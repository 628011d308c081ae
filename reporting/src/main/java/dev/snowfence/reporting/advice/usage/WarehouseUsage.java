package dev.snowfence.reporting.advice.usage;

import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is known of one warehouse over the period. Its queries may be added in any order. */
public final class WarehouseUsage {
  /** One refresh of a dynamic table, with its target lag if the refresh history gave one. */
  public record Refresh(long start, long end, @Nullable Long lagSeconds) {}

  private static final long DEFAULT_CONCURRENCY = 8;

  private final String name;
  private final BusySpans.Builder work = new BusySpans.Builder();
  private final Supplier<BusySpans> sortedWork = Suppliers.memoize(work::build);
  private final Supplier<BusySpans> busy = Suppliers.memoize(() -> busy((table, all) -> all));
  private final Map<Long, Long> lastUseOfRate = new HashMap<>();
  private long latestRate;
  private long lastUse = Long.MIN_VALUE;

  public final Map<String, List<Refresh>> refreshes = new TreeMap<>();
  public final BusySpans.Builder waits = new BusySpans.Builder();
  public final Set<Long> multiClusterHours = new HashSet<>();
  public final NavigableMap<Long, Long> meter = new TreeMap<>();

  /** The meter with cloud services, as a resource monitor counts. */
  public final Map<Long, Long> usedByDay = new HashMap<>();

  private final Map<QueryInitiator.Key, QueryInitiator> sources = new LinkedHashMap<>();

  /** By their ids. */
  final Map<@Nullable String, WarehouseWorkload> workloads = new HashMap<>();

  public @Nullable ShownSettings settings;
  public int mostClusters = 1;
  public long dbtWaitMs;
  public long longestWaitMs;
  public long longestSuccessMs;

  WarehouseUsage(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  QueryInitiator source(QueryInitiator.Key key, String sourceName) {
    return sources.computeIfAbsent(key, unused -> new QueryInitiator(key, sourceName));
  }

  /** Those that ran here in the period. */
  public List<QueryInitiator> sources() {
    return sources.values().stream().filter(source -> source.hasRun).toList();
  }

  /** How many queries a cluster runs at once. */
  public long concurrency() {
    return requireNonNullElse(
        settings == null ? null : settings.maxConcurrency(), DEFAULT_CONCURRENCY);
  }

  void addWork(QueryInitiator source, long start, long end) {
    source.work.add(start, end);
    work.add(start, end);
  }

  /** A query that waited for a slot, or ran on a further cluster. */
  void addQueueing(long start, long end, long waitMs, int cluster, boolean isDbt) {
    if (waitMs > 0) {
      waits.add(start - waitMs, start);
      longestWaitMs = Math.max(longestWaitMs, waitMs);
      dbtWaitMs += isDbt ? waitMs : 0;
    }
    if (cluster > 1) {
      mostClusters = Math.max(mostClusters, cluster);
      for (long hour = start / HOUR_MS * HOUR_MS; hour <= end; hour += HOUR_MS) {
        multiClusterHours.add(hour);
      }
    }
  }

  void recordRate(long nanocreditsPerHour, long time) {
    if (nanocreditsPerHour != latestRate) {
      lastUseOfRate.merge(
          time > lastUse ? latestRate : nanocreditsPerHour, Math.min(time, lastUse), Math::max);
    }
    if (time > lastUse) {
      latestRate = nanocreditsPerHour;
      lastUse = time;
    }
  }

  /** What a cluster costs in an hour now. 0 for an adaptive warehouse. */
  public long rate() {
    return settings == null ? latestRate : settings.nanocreditsPerHour();
  }

  /** The last time that a query ran at another rate. */
  public long lastResize() {
    return lastUseOfRate.entrySet().stream()
        .filter(use -> use.getKey() != rate())
        .mapToLong(Map.Entry::getValue)
        .reduce(latestRate == rate() ? Long.MIN_VALUE : lastUse, Math::max);
  }

  /** When each query executed. */
  public BusySpans busy() {
    return busy.get();
  }

  /** The same, had each table made only some of its refreshes. */
  public BusySpans busy(BiFunction<String, List<Refresh>, List<Refresh>> kept) {
    if (refreshes.isEmpty()) {
      return sortedWork.get();
    }
    BusySpans.Builder spans = new BusySpans.Builder();
    spans.addAll(sortedWork.get());
    refreshes.forEach(
        (table, all) -> kept.apply(table, all).forEach(one -> spans.add(one.start, one.end)));
    return spans.build();
  }

  public boolean isInUse(UsagePeriod period) {
    return busy().count() > 0 && period.isRecent(busy().last());
  }
}
