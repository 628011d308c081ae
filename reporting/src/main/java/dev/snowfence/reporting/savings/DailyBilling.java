package dev.snowfence.reporting.savings;

import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.MOST_MISS;
import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;
import static java.util.stream.Collectors.toSet;

import dev.snowfence.reporting.advice.replay.AutoSuspendFit;
import dev.snowfence.reporting.advice.replay.ReplayCalibration;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a warehouse was billed on one day, as far as its queries, settings and meter tell.
 *
 * @param rate a cluster's nanocredits an hour
 * @param autoSuspend in seconds: as it was shown, or else as the meter tells
 * @param lateSeconds how long after that it really suspended
 * @param fitting every setting that it may have had
 * @param explained the meter shows no more than a replay of its queries
 */
record DailyBilling(
    String size,
    long rate,
    long autoSuspend,
    long lateSeconds,
    Set<Long> fitting,
    boolean shown,
    boolean explained) {

  private static final UsagePeriod DAY = new UsagePeriod(BusySpans.of(0, DAY_MS));

  /** The meter is in nanocredits for each hour of the day. */
  static DailyBilling fit(
      String size, long rate, @Nullable Long shown, BusySpans busy, long[] meter) {
    ReplayCalibration hours = ReplayCalibration.ofHours(meter, rate);
    List<AutoSuspendFit> fits = AutoSuspendFit.infer(shown, busy, hours, DAY);
    // A saving is counted at the price that the queries give, so only a fit at that price serves.
    AutoSuspendFit likeliest =
        fits.stream().filter(fit -> fit.ratePercent() == 100).findFirst().orElse(fits.get(0));
    long metered = hours.meteredTotal();
    // An inferred setting rests on the meter alone, so the meter may not be much lower either.
    long over = metered - billedMs(busy, likeliest.seconds(), likeliest.lateSeconds());
    return new DailyBilling(
        size,
        rate,
        likeliest.seconds(),
        likeliest.lateSeconds(),
        fits.stream()
            .filter(fit -> fit.ratePercent() == likeliest.ratePercent())
            .map(AutoSuspendFit::seconds)
            .collect(toSet()),
        shown != null,
        metered > 0 && (shown == null ? Math.abs(over) : over) <= MOST_MISS * metered);
  }

  long billedMs(BusySpans busy) {
    return billedMs(busy, autoSuspend, lateSeconds);
  }

  private static long billedMs(BusySpans busy, long seconds, long lateSeconds) {
    return busy.count() == 0
        ? 0
        : AutoSuspendFit.billed(busy, seconds, lateSeconds, DAY).within(0, DAY_MS);
  }

  DailyBilling withAutoSuspend(long seconds) {
    return new DailyBilling(size, rate, seconds, lateSeconds, Set.of(seconds), shown, explained);
  }

  DailyBilling sizedAs(DailyBilling other) {
    return new DailyBilling(
        other.size, other.rate, autoSuspend, lateSeconds, fitting, shown, explained);
  }

  DailyBilling explainedIf(boolean fits) {
    return new DailyBilling(size, rate, autoSuspend, lateSeconds, fitting, shown, fits);
  }
}
