package dev.snowfence.reporting.advice.replay;

import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.SHORT_SECONDS;

import dev.snowfence.core.suspension.EarlySuspension;
import dev.snowfence.reporting.advice.usage.AccountUsage;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.QueryInitiator;
import dev.snowfence.reporting.advice.usage.ShownSettings;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One warehouse as it would run if the advice given so far were followed. Each rule measures its
 * change against this and then applies it, so that no credit is saved twice.
 */
public final class WarehouseReplay {
  public final WarehouseUsage usage;
  public final UsagePeriod period;
  public final Optional<ReplayCalibration> meter;
  public final PresentAutoSuspend present;

  /** Those that still run here. */
  public final List<QueryInitiator> sources;

  /** Those that no advice has moved or changed. */
  public final List<Schedule> schedules = new ArrayList<>();

  private final long rate;
  private BusySpans work;
  private long autoSuspendSeconds;

  public WarehouseReplay(WarehouseUsage usage, AccountUsage account, UsagePeriod period) {
    this.usage = usage;
    this.period = period;
    meter = account.metered().flatMap(hours -> ReplayCalibration.of(usage, hours, period));
    present = PresentAutoSuspend.of(usage, meter, period);
    work = usage.busy();
    autoSuspendSeconds = present.seconds();
    sources = new ArrayList<>(usage.sources());
    sources.forEach(source -> Schedule.of(source, period).ifPresent(schedules::add));
    BusySpans least = work.billed(Math.min(SHORT_SECONDS, autoSuspendSeconds));
    rate =
        meter
            .map(check -> (double) check.meteredTotal() / Math.max(1, check.total(least)))
            .filter(share -> share < 1 - AutoSuspendFit.MOST_MISS)
            .map(share -> Math.round(share * listRate()))
            .orElse(listRate());
  }

  /** Whether it is billed by the time that it is up, and can be left to suspend. */
  public static boolean appliesTo(WarehouseUsage usage) {
    ShownSettings settings = usage.settings;
    return usage.rate() > 0 && (settings == null || settings.canAutoSuspend());
  }

  /** Queries alone do not show that any idle time is paid for. */
  public boolean hasEvidence() {
    return usage.isInUse(period) && (meter.isPresent() || usage.settings != null);
  }

  /** What a cluster costs in an hour. */
  public long listRate() {
    return usage.rate() * present.ratePercent() / 100;
  }

  public BusySpans work() {
    return work;
  }

  public long autoSuspendSeconds() {
    return autoSuspendSeconds;
  }

  public void setWork(BusySpans changed) {
    work = changed;
  }

  public void shortenAutoSuspend() {
    autoSuspendSeconds = Math.min(autoSuspendSeconds, SHORT_SECONDS);
  }

  /** Snowflake suspends a little later than it is set to, which each added resume pays for. */
  public BusySpans billed(BusySpans queries, long seconds) {
    return AutoSuspendFit.billed(
        queries, seconds, EarlySuspension.AUTO_SUSPEND_LAG_MS / 1000, period);
  }

  /** Nanocredits a month. Less is counted where the meter falls short of any replay. */
  public long monthlyCost(long billedMs) {
    return period.monthlyCost(billedMs, rate);
  }

  public long monthlyCost(BusySpans queries, long seconds) {
    return monthlyCost(billed(queries, seconds).millis());
  }

  public long monthlyCost(BusySpans queries) {
    return monthlyCost(queries, autoSuspendSeconds);
  }

  /** The monthly cost of the real queries at the present setting, with only this change. */
  public long monthlyCostAlone(UnaryOperator<BusySpans> change) {
    return monthlyCost(change.apply(usage.busy()), present.seconds());
  }

  /** The queries, as they would run with the slots of one cluster. */
  public BusySpans.Queued queue(BusySpans queries) {
    return queries.queued(usage.concurrency());
  }

  /**
   * The share of the difference between two settings that the meter shows was paid. Someone may be
   * suspending the warehouse by hand.
   */
  public double confirmedShare(long longerSeconds, long shorterSeconds) {
    if (meter.isEmpty()) {
      return usage.isInUse(period) ? 1 : 0;
    }
    BusySpans longer = AutoSuspendFit.billed(usage.busy(), longerSeconds, 0, period);
    BusySpans shorter = usage.busy().billed(shorterSeconds);
    long needed = meter.get().total(shorter);
    long idle = Math.max(1, meter.get().total(longer) - needed);
    return Math.max(0, Math.min(1, (double) (meter.get().meteredTotal() - needed) / idle));
  }
}
