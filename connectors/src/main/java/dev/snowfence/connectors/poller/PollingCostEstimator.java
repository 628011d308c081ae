package dev.snowfence.connectors.poller;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.poller.cost.LivePollPacing;
import dev.snowfence.events.WarehouseRow;
import java.time.Duration;
import java.util.List;

/**
 * Estimates what the poller's warehouse burns, from how often {@link LivePollPacing} and the views
 * wake it.
 *
 * @param views how long it takes to read them all
 * @param liveCall how long the live query function takes
 */
public record PollingCostEstimator(
    PollerSettings settings, WarehouseRow warehouse, Duration views, Duration liveCall) {
  private static final long HOUR_MS = Duration.ofHours(1).toMillis();
  private static final Duration LEAST_BILLED = Duration.ofMinutes(1);

  /** Snowflake looks for idle warehouses about twice a minute. */
  private static final Duration SUSPEND_DELAY = Duration.ofSeconds(15);

  /** For an account that burns so many nanocredits in each of some hours. */
  public long nanocreditsADay(List<Long> hourlyBurn) {
    long awakeMs = hourlyBurn.stream().mapToLong(this::awakeMs).sum() * 24 / hourlyBurn.size();
    return warehouse.getNanocreditsPerHour() / 1000 * awakeMs / (HOUR_MS / 1000);
  }

  private long awakeMs(long burn) {
    Long autoSuspend = warehouse.getAutoSuspendSeconds();
    if (autoSuspend == null) {
      return HOUR_MS;
    }
    Duration idle = SUSPEND_DELAY.plusSeconds(autoSuspend);
    long intervalMs = settings.viewInterval().toMillis();
    long awake = billedMs(views.plus(liveCall).plus(idle)) * HOUR_MS / intervalMs;
    if (settings.live()) {
      // Each read of the views brings a call for free, and starts the count of credits afresh.
      long gapMs = Math.min(intervalMs, HOUR_MS);
      long callsInGap = burn / (HOUR_MS / gapMs) / LivePollPacing.BURN_BETWEEN_CALLS;
      long callMs = billedMs(liveCall.plus(idle));
      awake += callMs * callsInGap * HOUR_MS / gapMs + callMs * (intervalMs - gapMs) / intervalMs;
    }
    return Math.min(awake, HOUR_MS);
  }

  private static long billedMs(Duration awake) {
    return Comparators.max(awake, LEAST_BILLED).toMillis();
  }
}
