package dev.snowfence.reporting.advice.replay;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.ImmutableList;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An auto-suspend under which a warehouse's queries were replayed, and set against its meter hour
 * by hour. Advice infers the setting this way for a period, and savings for each day.
 *
 * @param lateSeconds how long after the setting it really suspended
 * @param ratePercent its true price, as a percentage of the one that its queries give
 * @param missMs by how much the replay differs from the meter
 */
public record AutoSuspendFit(long seconds, long lateSeconds, int ratePercent, long missMs) {
  public static final long NEVER = Long.MAX_VALUE;
  public static final long SHORT_SECONDS = 60;

  /** A replay that misses more than this share of the meter explains nothing. */
  public static final double MOST_MISS = 0.15;

  private static final double CLEAR_MISS = 0.05;

  private static final ImmutableList<Long> USUAL_SECONDS =
      ImmutableList.of(SHORT_SECONDS, 120L, 180L, 300L, 600L, 900L, 1200L, 1800L, 3600L, NEVER);

  /** Snowflake looks for idle warehouses about every 30 seconds. */
  private static final ImmutableList<Long> LATE_SECONDS = ImmutableList.of(0L, 10L, 20L, 30L);

  /** An export does not tell the generation, and the second's price could pass for idle time. */
  private static final ImmutableList<Integer> RATE_PERCENTS = ImmutableList.of(100, 125, 135);

  /**
   * The fits that the meter allows, the likeliest first. That is the closest one, but a longer
   * setting must explain the meter far better than the short one does.
   *
   * @param shown the setting, if it is known. Then so is the price, and only the lateness is
   *     fitted.
   */
  public static List<AutoSuspendFit> infer(
      @Nullable Long shown, BusySpans busy, ReplayCalibration meter, UsagePeriod period) {
    List<AutoSuspendFit> fits = new ArrayList<>();
    for (long seconds : shown == null ? USUAL_SECONDS : List.of(shown)) {
      for (long late : LATE_SECONDS) {
        long[] hours = meter.byHour(billed(busy, seconds, late, period));
        for (int percent : shown == null ? RATE_PERCENTS : List.of(100)) {
          fits.add(new AutoSuspendFit(seconds, late, percent, meter.miss(hours, percent)));
        }
      }
    }
    fits.sort(comparingLong(AutoSuspendFit::missMs).thenComparing(AutoSuspendFit::ratePercent));
    double clearlyWorseMs = 2 * fits.get(0).missMs + CLEAR_MISS * meter.meteredTotal();
    return fits.stream()
        .filter(fit -> fit.missMs <= clearlyWorseMs)
        .sorted(comparing(fit -> fit.seconds != SHORT_SECONDS))
        .toList();
  }

  public static BusySpans billed(
      BusySpans busy, long seconds, long lateSeconds, UsagePeriod period) {
    return seconds == NEVER ? period.covered() : busy.billed(seconds + lateSeconds);
  }

  public static String words(long seconds) {
    return seconds == NEVER ? "never" : seconds + " s";
  }
}
