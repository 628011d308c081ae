package dev.snowfence.core.windows;

import com.google.common.math.LongMath;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.ComputeUse;
import dev.snowfence.events.IdleStretch;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When nothing executed in one hour of a warehouse, and after whose queries.
 *
 * @param use null if no query used the warehouse's compute
 */
public record HourlyIdleTime(@Nullable ComputeUse use, Map<Labels, List<IdleStretch>> stretches) {

  /** A shorter gap is added to the next one of its labels, which bounds the size of a record. */
  private static final long SHORTEST_MS = 1_000;

  /** A query, with the labels that it is charged to and its credits in the hour. */
  public record Execution(QueryRow query, Labels labels, long nanocredits) {}

  /** Milliseconds from the start of the hour. */
  private record Interval(long from, long to, Execution execution) {}

  /** Of two queries that end together, the one with the greater id ran last. */
  private static final Comparator<Interval> BY_END =
      Comparator.comparingLong(Interval::to)
          .thenComparing(interval -> interval.execution.query.getQueryId());

  public static HourlyIdleTime of(Instant hour, List<Execution> executions) {
    List<Interval> intervals = intervals(hour.toEpochMilli(), executions);
    if (intervals.isEmpty()) {
      return new HourlyIdleTime(null, Map.of());
    }
    Map<Labels, List<IdleStretch>> stretches = new HashMap<>();
    Map<Labels, Long> unlisted = new HashMap<>();
    Interval last = intervals.get(0);
    long busyMs = last.to - last.from;
    for (Interval next : intervals) {
      if (next.from > last.to) {
        Labels labels = last.execution.labels;
        long millis = unlisted.merge(labels, next.from - last.to, Long::sum);
        if (millis >= SHORTEST_MS) {
          add(stretches, last, millis);
          unlisted.remove(labels);
        }
      }
      busyMs += Math.max(0, next.to - Math.max(next.from, last.to));
      last = BY_END.compare(next, last) > 0 ? next : last;
    }
    add(stretches, last, EpochHours.MILLIS - last.to);
    return new HourlyIdleTime(
        new ComputeUse((int) intervals.get(0).from, rate(intervals, busyMs)), stretches);
  }

  public List<IdleStretch> after(Labels labels) {
    return stretches.getOrDefault(labels, List.of());
  }

  /** A statement with no size used no compute, unless Snowflake has charged it for some. */
  private static List<Interval> intervals(long hourMs, List<Execution> executions) {
    List<Interval> intervals = new ArrayList<>(executions.size());
    for (Execution execution : executions) {
      QueryRow query = execution.query;
      long to = query.getEndedAt().toEpochMilli() - hourMs;
      long from = to - query.getExecutionMs();
      if ((query.getSize() != null || execution.nanocredits > 0)
          && to >= 0
          && from < EpochHours.MILLIS) {
        intervals.add(new Interval(Math.max(from, 0), Math.min(to, EpochHours.MILLIS), execution));
      }
    }
    intervals.sort(Comparator.comparingLong(Interval::from));
    return intervals;
  }

  private static void add(Map<Labels, List<IdleStretch>> stretches, Interval after, long millis) {
    stretches
        .computeIfAbsent(after.execution.labels, labels -> new ArrayList<>())
        .add(new IdleStretch((int) after.to, (int) millis));
  }

  /** Where no query has a rate, what they were charged for their time gives one. */
  private static long rate(List<Interval> intervals, long busyMs) {
    long rate = 0;
    long nanocredits = 0;
    for (Interval interval : intervals) {
      rate = Math.max(rate, interval.execution.query.getNanocreditsPerHour());
      nanocredits += interval.execution.nanocredits;
    }
    return rate > 0 || busyMs == 0
        ? rate
        : LongMath.saturatedMultiply(nanocredits / busyMs, EpochHours.MILLIS);
  }
}
