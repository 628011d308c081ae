package dev.snowfence.core.suspension;

import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rule for suspending a warehouse early. It replays the warehouse's queries under each wait, as
 * the poller would have seen them, and takes the wait that gains most. Every resume that a wait
 * adds must earn a new minimum and a cold cache.
 */
public final class EarlySuspension {
  /** What Snowflake bills for each resume, at least. */
  public static final long MINIMUM_MS = 60_000;

  /** What a cold cache is taken to add to a resume's queries, until that has been measured. */
  public static final long USUAL_COLD_CACHE_MS = 10_000;

  /** How often SHOW WAREHOUSES is read. A query between two reads goes unseen. */
  public static final long TICK_MS = 15_000;

  /** Snowflake looks for idle warehouses about every 30 s, so it is this late on average. */
  private static final long AUTO_SUSPEND_LAG_MS = 15_000;

  private static final ImmutableList<Long> WAITS_MS =
      ImmutableList.of(15_000L, 30_000L, 60_000L, 120_000L, 300_000L, 900_000L);

  /** Fewer suspensions than this may have gained by chance. */
  private static final int LEAST_SUSPENSIONS = 3;

  private static final double LEAST_GAIN = 0.01;

  /**
   * What one cluster is billed for some queries, and how often it is resumed and suspended early.
   */
  public record Uptime(long billedMs, int resumes, int earlySuspensions) {}

  /**
   * A wait, and what it comes to.
   *
   * @param waitMs for how long the warehouse must have been seen idle
   * @param gainMs the billed time saved, less a minimum and a cold cache for each added resume
   */
  public record Choice(long waitMs, Uptime uptime, long gainMs) {}

  private final long[] starts;
  private final long[] ends;

  /** Takes the times at which queries ran, in epoch milliseconds and in any order. */
  public EarlySuspension(long[] queryStarts, long[] queryEnds) {
    long[] from = Arrays.stream(queryStarts).sorted().toArray();
    long[] to = Arrays.stream(queryEnds).sorted().toArray();
    int spans = 0;
    for (int i = 0; i < from.length; i++) {
      if (spans == 0 || from[i] > to[spans - 1]) {
        from[spans++] = from[i];
      }
      to[spans - 1] = to[i];
    }
    starts = Arrays.copyOf(from, spans);
    ends = Arrays.copyOf(to, spans);
  }

  /**
   * Empty if no wait gains enough.
   *
   * @param autoSuspendSeconds null if the warehouse never suspends itself
   */
  public Optional<Choice> choose(@Nullable Long autoSuspendSeconds, long coldCacheMs) {
    Uptime plain = plain(autoSuspendSeconds);
    long resumeCost = MINIMUM_MS + coldCacheMs;
    return WAITS_MS.reverse().stream()
        .map(
            wait -> {
              Uptime early = replay(autoSuspendSeconds, wait, coldCacheMs);
              long added = (early.resumes - plain.resumes) * resumeCost;
              return new Choice(wait, early, plain.billedMs - early.billedMs - added);
            })
        .filter(choice -> choice.uptime.earlySuspensions >= LEAST_SUSPENSIONS)
        .filter(choice -> choice.gainMs > LEAST_GAIN * plain.billedMs)
        .max(Comparator.comparingLong(Choice::gainMs));
  }

  /** Under AUTO_SUSPEND alone. */
  public Uptime plain(@Nullable Long autoSuspendSeconds) {
    return replay(autoSuspendSeconds, IdleWatch.NEVER, 0);
  }

  /**
   * With early suspension after this wait. A warehouse that nothing suspends ends with its work.
   */
  public Uptime replay(@Nullable Long autoSuspendSeconds, long waitMs, long coldCacheMs) {
    IdleWatch watch = IdleWatch.UNSEEN;
    long resumeCost = MINIMUM_MS + coldCacheMs;
    long resumedAt = IdleWatch.NEVER;
    long billed = 0;
    int resumes = 0;
    int early = 0;
    for (int i = 0; i < starts.length; i++) {
      if (resumedAt == IdleWatch.NEVER) {
        resumedAt = starts[i];
        resumes++;
      }
      if (tickFrom(starts[i]) < ends[i]) {
        watch = watch.seen(tickFrom(starts[i]), resumedAt, true, resumeCost);
      }
      boolean last = i + 1 == starts.length;
      long next = last ? IdleWatch.NEVER : starts[i + 1];
      long stop = autoSuspendAt(ends[i], autoSuspendSeconds);
      if (last && stop == IdleWatch.NEVER) {
        stop = ends[i];
      }
      long tick = waitMs == IdleWatch.NEVER ? IdleWatch.NEVER : tickFrom(ends[i]);
      for (; tick < Math.min(next, stop); tick += TICK_MS) {
        watch = watch.seen(tick, resumedAt, false, resumeCost);
        if (watch.isDue(tick, waitMs)) {
          watch = watch.commanded(tick);
          stop = tick;
          early++;
        }
      }
      if (stop < next) {
        billed += Math.max(MINIMUM_MS, stop - resumedAt);
        resumedAt = IdleWatch.NEVER;
      }
    }
    return new Uptime(billed, resumes, early);
  }

  private static long autoSuspendAt(long idleFrom, @Nullable Long seconds) {
    return seconds == null ? IdleWatch.NEVER : idleFrom + seconds * 1000 + AUTO_SUSPEND_LAG_MS;
  }

  private static long tickFrom(long time) {
    return time + Math.floorMod(-time, TICK_MS);
  }
}
