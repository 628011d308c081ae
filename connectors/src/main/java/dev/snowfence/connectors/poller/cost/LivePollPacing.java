package dev.snowfence.connectors.poller.cost;

import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.credits.Credits;
import java.time.Duration;
import java.time.Instant;

/** Calls for the live query function as credits burn, so that watching costs a share of spend. */
public final class LivePollPacing {
  /** How often SHOW WAREHOUSES is read. */
  public static final Duration TICK = SourceTimings.LIVE_TICK;

  public static final long BURN_BETWEEN_CALLS = 3 * Credits.ONE;
  public static final Duration SHORTEST_GAP = Duration.ofMinutes(1);
  private static final Duration LONGEST_GAP = Duration.ofHours(1);

  private Instant lastCall = Instant.EPOCH;
  private Instant observedAt = Instant.EPOCH;
  private long nanocreditsPerHour;
  private long burned;
  private boolean awake;

  /** The account has burned at the previous rate until now, and burns at this one from now on. */
  public void observe(Instant now, long rate) {
    long millis = Math.min(Duration.between(observedAt, now).toMillis(), LONGEST_GAP.toMillis());
    burned += nanocreditsPerHour / Duration.ofHours(1).toMillis() * millis;
    observedAt = now;
    nanocreditsPerHour = rate;
  }

  /** The views are about to be read, so a call now adds nothing to the bill. */
  public void warehouseWakesAnyway() {
    awake = true;
  }

  /** Whether a call is due. If it is, the count starts afresh. */
  public boolean takeIfDue(Instant now, boolean askedFor) {
    boolean wanted =
        askedFor
            || awake
            || burned >= BURN_BETWEEN_CALLS
            || !now.isBefore(lastCall.plus(LONGEST_GAP));
    awake = false;
    if (!wanted || now.isBefore(lastCall.plus(SHORTEST_GAP))) {
      return false;
    }
    lastCall = now;
    burned = 0;
    return true;
  }
}
