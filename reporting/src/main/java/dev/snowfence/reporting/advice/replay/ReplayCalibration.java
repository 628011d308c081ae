package dev.snowfence.reporting.advice.replay;

import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;
import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;

import com.google.common.collect.Range;
import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.ImmutableLongArray;
import com.google.common.primitives.Longs;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseUsage;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Holds replays against a warehouse's meter, in its latest hours at today's size on one cluster.
 */
public record ReplayCalibration(long from, ImmutableLongArray meteredMs, ImmutableIntArray hours) {
  private static final long REACH_MS = 14 * DAY_MS;

  /** Empty if no hour has both the queries and the meter. */
  static Optional<ReplayCalibration> of(
      WarehouseUsage warehouse, Range<Long> metered, UsagePeriod period) {
    long to = Math.min(metered.upperEndpoint(), period.end() / HOUR_MS * HOUR_MS);
    long since =
        Longs.max(
            metered.lowerEndpoint(),
            period.covered().lastStart(),
            to - REACH_MS,
            warehouse.lastResize() + HOUR_MS);
    long from = since / HOUR_MS * HOUR_MS;
    ImmutableLongArray.Builder millis = ImmutableLongArray.builder();
    ImmutableIntArray.Builder hours = ImmutableIntArray.builder();
    for (long hour = from; hour < to; hour += HOUR_MS) {
      millis.add(
          UsagePeriod.scaled(warehouse.meter.getOrDefault(hour, 0L), HOUR_MS, warehouse.rate()));
      if (!warehouse.multiClusterHours.contains(hour)) {
        hours.add((int) ((hour - from) / HOUR_MS));
      }
    }
    return Optional.of(new ReplayCalibration(from, millis.build(), hours.build()))
        .filter(check -> !check.hours.isEmpty());
  }

  /** All of some hours, which start at time 0. The meter is in nanocredits. */
  public static ReplayCalibration ofHours(long[] meter, long rate) {
    return new ReplayCalibration(
        0,
        ImmutableLongArray.copyOf(
            Arrays.stream(meter).map(hour -> UsagePeriod.scaled(hour, HOUR_MS, rate))),
        ImmutableIntArray.copyOf(IntStream.range(0, meter.length)));
  }

  public long hoursBilled() {
    return hours.stream().filter(hour -> meteredMs.get(hour) > 0).count();
  }

  public long meteredTotal() {
    return hours.stream().mapToLong(meteredMs::get).sum();
  }

  long total(BusySpans billed) {
    long[] replayed = byHour(billed);
    return hours.stream().mapToLong(hour -> replayed[hour]).sum();
  }

  /**
   * By how much the hours differ in all, if the true rate is a percentage of ours. Snowflake books
   * some minutes in the hour next to the one in which they ran, so those are no miss.
   */
  long miss(long[] replayed, int ratePercent) {
    long missed = 0;
    long open = 0;
    for (int i = 0; i < hours.length(); i++) {
      int hour = hours.get(i);
      long over = replayed[hour] * ratePercent / 100 - meteredMs.get(hour);
      long moved =
          Long.signum(over) == -Long.signum(open) ? Math.min(Math.abs(over), Math.abs(open)) : 0;
      missed += Math.abs(open) - moved;
      open = over - Long.signum(over) * moved;
    }
    return missed + Math.abs(open);
  }

  long[] byHour(BusySpans billed) {
    return billed.byHour(from, meteredMs.length());
  }
}
