package dev.snowfence.core.suspension;

import dev.snowfence.state.IdleWatchState;
import org.jspecify.annotations.Nullable;

/**
 * What SHOW WAREHOUSES has shown of one started warehouse, and whether to suspend it now. The
 * topology and the replay both decide by it. Times are epoch milliseconds.
 *
 * @param idleSince when it was first seen idle, or {@link #NEVER} while it is busy
 * @param commandedAt of the last suspend in this idle spell, or {@link #NEVER}
 * @param balanceMs what the latest suspensions have gained, less their resumes
 */
record IdleWatch(
    long resumedAt, long idleSince, long commandedAt, long balanceMs, long pausedUntil) {
  static final long NEVER = Long.MAX_VALUE;
  static final IdleWatch UNSEEN = new IdleWatch(NEVER, NEVER, NEVER, 0, 0);

  private static final long PAUSE_MS = 30 * 60_000;

  /** The balance stays within the cost of this many resumes, so an old gain hides no new loss. */
  private static final int RESUMES_REMEMBERED = 2;

  static IdleWatch of(@Nullable IdleWatchState stored) {
    return stored == null
        ? UNSEEN
        : new IdleWatch(
            stored.getResumedAt(),
            stored.getIdleSince(),
            stored.getCommandedAt(),
            stored.getBalanceMs(),
            stored.getPausedUntil());
  }

  IdleWatchState toState() {
    return new IdleWatchState(resumedAt, idleSince, commandedAt, balanceMs, pausedUntil);
  }

  IdleWatch seen(long now, long shownResumedAt, boolean busy, long resumeCostMs) {
    boolean resumed = shownResumedAt != resumedAt;
    if (!resumed && !busy) {
      return new IdleWatch(
          resumedAt, Math.min(idleSince, now), commandedAt, balanceMs, pausedUntil);
    }
    long limit = RESUMES_REMEMBERED * resumeCostMs;
    long balance =
        resumed && commandedAt != NEVER
            ? Math.min(limit, balanceMs + shownResumedAt - commandedAt - resumeCostMs)
            : balanceMs;
    boolean backsOff = balance < -limit;
    return new IdleWatch(
        shownResumedAt,
        busy ? NEVER : now,
        NEVER,
        backsOff ? 0 : balance,
        backsOff ? now + PAUSE_MS : pausedUntil);
  }

  /** After a time in which nobody looked, the warehouse may have been busy a moment ago. */
  IdleWatch interrupted() {
    return new IdleWatch(resumedAt, NEVER, commandedAt, balanceMs, pausedUntil);
  }

  boolean isDue(long now, long waitMs) {
    return idleSince <= now - waitMs
        && resumedAt <= now - EarlySuspension.MINIMUM_MS
        && pausedUntil <= now
        && (commandedAt == NEVER || mayRepeat(now));
  }

  /** A command that had no effect is repeated, each time after twice as long. */
  private boolean mayRepeat(long now) {
    return now - commandedAt >= Math.max(EarlySuspension.MINIMUM_MS, commandedAt - idleSince);
  }

  IdleWatch commanded(long now) {
    return new IdleWatch(resumedAt, idleSince, now, balanceMs, pausedUntil);
  }
}
