package dev.snowfence.core.suspension;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.snowfence.core.sources.SourceTimings;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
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

  /** Unless it saves this share of what AUTO_SUSPEND = 60 bills, that setting is nearly as good. */
  public static final double WORTHWHILE_SHARE = 0.1;

  /** A query between two reads of SHOW WAREHOUSES goes unseen. */
  public static final long TICK_MS = SourceTimings.LIVE_TICK.toMillis();

  /** Snowflake looks for idle warehouses about every 30 s, so it is this late on average. */
  public static final long AUTO_SUSPEND_LAG_MS = 15_000;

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

  /**
   * For how long a suspension kept off a warehouse that AUTO_SUSPEND alone would have kept on. An
   * added minimum needs no deduction: it is time on, which the next suspension cannot count.
   *
   * @param until when it is known to have been resumed, or up to when its queries are known
   */
  public long savedMs(
      long resumedAt, long suspendedAt, long until, @Nullable Long autoSuspendSeconds) {
    int found = Arrays.binarySearch(starts, suspendedAt);
    int next = found < 0 ? -found - 1 : found + 1;
    long idleFrom = next == 0 ? resumedAt : Math.max(resumedAt, ends[next - 1]);
    long back = next == starts.length ? until : Math.min(until, starts[next]);
    long otherwise = autoSuspendAt(idleFrom, autoSuspendSeconds);
    long off = Math.max(0, Math.min(back, otherwise) - Math.max(suspendedAt, idleFrom));
    // Only a very short AUTO_SUSPEND can stop the added resume before its minimum is used up.
    long unused = back < otherwise ? Math.max(0, MINIMUM_MS - (otherwise - idleFrom)) : 0;
    return off - unused;
  }

  /** The queries that started between two times, both included. */
  public EarlySuspension between(long from, long to) {
    int[] kept =
        IntStream.range(0, starts.length)
            .filter(i -> starts[i] >= from && starts[i] <= to)
            .toArray();
    return new EarlySuspension(
        Arrays.stream(kept).mapToLong(i -> starts[i]).toArray(),
        Arrays.stream(kept).mapToLong(i -> ends[i]).toArray());
  }

  /**
   * The idle time that AUTO_SUSPEND alone would bill, after the queries that ended between two
   * times. Nothing is counted beyond {@code knownUntil}.
   */
  public long idleMs(long from, long to, long knownUntil, @Nullable Long autoSuspendSeconds) {
    long idle = 0;
    for (int i = 0; i < ends.length && ends[i] <= to; i++) {
      if (ends[i] >= from) {
        long next = i + 1 == starts.length ? knownUntil : Math.min(knownUntil, starts[i + 1]);
        idle += Math.max(0, Math.min(next, autoSuspendAt(ends[i], autoSuspendSeconds)) - ends[i]);
      }
    }
    return idle;
  }

  private static long autoSuspendAt(long idleFrom, @Nullable Long seconds) {
    return seconds == null
        ? IdleWatch.NEVER
        : idleFrom + Ints.saturatedCast(seconds) * 1000L + AUTO_SUSPEND_LAG_MS;
  }

  private static long tickFrom(long time) {
    return time + Math.floorMod(-time, TICK_MS);
  }
}
