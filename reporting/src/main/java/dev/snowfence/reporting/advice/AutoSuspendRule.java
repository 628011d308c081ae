package dev.snowfence.reporting.advice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.usage.AccountUsage;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.ShownSettings;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseUsage;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Replays the real gaps between a warehouse's queries under its auto-suspend, and under 60 s. */
final class AutoSuspendRule {
  static final long PROPOSED_SECONDS = 60;

  private static final long NEVER = Long.MAX_VALUE;
  private static final ImmutableList<Long> USUAL_SECONDS =
      ImmutableList.of(120L, 180L, 300L, 600L, 900L, 1200L, 1800L, 3600L, NEVER);

  /** An export does not tell the generation, and the second's price could pass for idle time. */
  private static final ImmutableList<Integer> RATE_PERCENTS = ImmutableList.of(100, 125, 135);

  private static final int LEAST_HOURS = 12;
  private static final double MOST_MISS = 0.15;
  private static final double LEAST_SHARE = 0.05;

  /** How well one setting explains the meter. */
  private record Fit(long seconds, int ratePercent, long missMs) {}

  private final WarehouseUsage warehouse;
  private final UsagePeriod period;
  private final Optional<ReplayCalibration> meter;
  private final BusySpans busy;
  private final BusySpans proposed;

  private AutoSuspendRule(WarehouseUsage warehouse, AccountUsage account, UsagePeriod period) {
    this.warehouse = warehouse;
    this.period = period;
    meter = account.metered().flatMap(hours -> ReplayCalibration.of(warehouse, hours, period));
    busy = warehouse.busy().joined(0);
    proposed = busy.billed(PROPOSED_SECONDS);
  }

  static Optional<Advice> judge(
      WarehouseUsage warehouse, AccountUsage account, UsagePeriod period) {
    ShownSettings settings = warehouse.settings;
    if (warehouse.rate() == 0 || (settings != null && !settings.canAutoSuspend())) {
      return Optional.empty();
    }
    AutoSuspendRule rule = new AutoSuspendRule(warehouse, account, period);
    if (settings != null) {
      return rule.shown(requireNonNullElse(settings.autoSuspendSeconds(), NEVER));
    }
    return warehouse.isInUse(period) ? rule.meter.flatMap(rule::inferred) : Optional.empty();
  }

  /** Someone may suspend it by hand, so only the idle time that the meter shows is counted. */
  private Optional<Advice> shown(long seconds) {
    BusySpans current = billed(seconds);
    double confirmedShare = warehouse.isInUse(period) ? 1 : 0;
    if (meter.isPresent()) {
      long needed = meter.get().total(proposed);
      long idle = Math.max(1, meter.get().total(current) - needed);
      confirmedShare =
          Math.max(0, Math.min(1, (double) (meter.get().meteredTotal() - needed) / idle));
    }
    String basis =
        confirmedShare > 1 - MOST_MISS
            ? ""
            : " The meter shows only %d%% of that difference so far, and no more is counted."
                .formatted(Math.round(100 * confirmedShare));
    // With no limit at all, a saving that has yet to show is no reason to wait.
    return advice(seconds, Math.round(warehouse.rate() * confirmedShare), basis)
        .filter(advice -> seconds == NEVER || isWorthwhile(advice));
  }

  private Optional<Advice> inferred(ReplayCalibration check) {
    Comparator<Fit> closest = Comparator.comparingLong(Fit::missMs);
    Fit best =
        USUAL_SECONDS.stream().flatMap(seconds -> fits(check, seconds)).min(closest).orElseThrow();
    Fit shortest = fits(check, PROPOSED_SECONDS).min(closest).orElseThrow();
    if (check.hoursBilled() < LEAST_HOURS
        || best.missMs > MOST_MISS * check.meteredTotal()
        || 2 * best.missMs + LEAST_SHARE * check.meteredTotal() > shortest.missMs) {
      return Optional.empty();
    }
    String basis =
        " The setting is inferred: its replay differs from the meter by %s over %d billed hours."
            .formatted(AdviceText.percent(best.missMs, check.meteredTotal()), check.hoursBilled());
    return advice(best.seconds, warehouse.rate() * best.ratePercent / 100, basis)
        .filter(AutoSuspendRule::isWorthwhile);
  }

  private Stream<Fit> fits(ReplayCalibration check, long seconds) {
    long[] billed = check.byHour(billed(seconds));
    return RATE_PERCENTS.stream()
        .map(percent -> new Fit(seconds, percent, check.miss(billed, percent)));
  }

  private BusySpans billed(long seconds) {
    return seconds == NEVER ? period.covered() : busy.billed(seconds);
  }

  private static boolean isWorthwhile(Advice advice) {
    return requireNonNull(advice.saved()) >= Credits.ONE;
  }

  private Optional<Advice> advice(long seconds, long rate, String basis) {
    BusySpans current = billed(seconds);
    long savedMs = current.millis() - proposed.millis();
    if (seconds <= PROPOSED_SECONDS || savedMs <= LEAST_SHARE * current.millis()) {
      return Optional.empty();
    }
    String evidence =
        "Queries kept it busy for %s in %d days. Replayed, they are billed %s now and %s at 60 s.%s It would resume %d times instead of %d, each time with a cold cache."
            .formatted(
                AdviceText.time(busy.millis()),
                period.days(),
                AdviceText.time(current.millis()),
                AdviceText.time(proposed.millis()),
                basis,
                proposed.count(),
                current.count());
    return Optional.of(
        new Advice(
            AdviceKind.AUTO_SUSPEND,
            warehouse.name(),
            warehouse.name(),
            seconds == NEVER ? "never" : seconds + " s",
            PROPOSED_SECONDS + " s",
            period.monthlyCost(savedMs, rate),
            evidence,
            Change.sql(change(warehouse))));
  }

  static String change(WarehouseUsage warehouse) {
    return AdviceText.alterWarehouse(warehouse.name(), "AUTO_SUSPEND", PROPOSED_SECONDS);
  }
}
