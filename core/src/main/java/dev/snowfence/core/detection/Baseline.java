package dev.snowfence.core.detection;

import com.google.common.primitives.ImmutableLongArray;
import dev.snowfence.core.allowances.Allowance;
import dev.snowfence.core.history.Ranks;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.credits.Credits;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What one figure has been on each of the last 35 days. Only ranks and medians are used, so a few
 * earlier spikes change nothing, while a level that keeps coming back becomes normal.
 *
 * @param typical what to expect today
 * @param usual the highest level that is a habit
 * @param leastMultiple how far above that even a flat history may go
 * @param noisyMultiple how far above it ordinary noise reaches
 * @param highest the second-highest day, which one earlier spike cannot raise
 * @param days the figures themselves, from yesterday back
 */
public record Baseline(
    long typical,
    long usual,
    double leastMultiple,
    double noisyMultiple,
    long highest,
    ImmutableLongArray days) {
  /** For a day that says nothing: its source was not read, or the work did not run. */
  public static final long NO_SAMPLE = -1;

  /** A level that was reached on this many days is a habit. */
  static final int HABIT_DAYS = 7;

  private static final int WEEK = 7;
  static final double LEAST_MULTIPLE = Allowance.TOLERANCE;
  private static final double DEVIATIONS = 3;

  /** Keeps ratios between pennies from counting as noise. */
  private static final double PENNY = Credits.ONE / 10.0;

  /**
   * @param daysAgo the figure from 1 to 35 days ago
   */
  static Optional<Baseline> of(IntToLongFunction daysAgo) {
    return of(daysAgo, TreeMap::new);
  }

  /**
   * @param older the figure on the days before those, for work that seldom runs or has paused
   */
  static Optional<Baseline> of(
      IntToLongFunction daysAgo, Supplier<NavigableMap<Long, Long>> older) {
    long[] byDay = IntStream.rangeClosed(1, SeriesTimeline.DAYS).mapToLong(daysAgo).toArray();
    long[] recent = sorted(byDay, IntStream.range(0, byDay.length));
    long[] all =
        recent.length >= HABIT_DAYS
            ? recent
            : LongStream.concat(
                    Arrays.stream(recent),
                    older.get().descendingMap().values().stream().mapToLong(Long::longValue))
                .limit(SeriesTimeline.DAYS)
                .sorted()
                .toArray();
    if (all.length == 0) {
      return Optional.empty();
    }
    long[] weekday = weekday(byDay, WEEK - 1);
    long habit =
        all.length > recent.length ? Ranks.highest(all, 2) : habit(byDay, Ranks.lowerMedian(all));
    long weekly = Ranks.highest(weekday, 2);
    boolean weeklyPeak = weekly > habit * LEAST_MULTIPLE;
    // The fewer the days behind a level, the less it is trusted.
    double doubt = weeklyPeak ? 1 / Math.sqrt(weekday.length) : 2 / Math.sqrt(all.length);
    return Optional.of(
        new Baseline(
            weeklyPeak ? Ranks.lowerMedian(weekday) : Ranks.lowerMedian(all),
            Math.max(habit, weekly),
            Math.max(LEAST_MULTIPLE, 1 + doubt),
            StrictMath.exp(DEVIATIONS * noise(byDay, all)),
            Ranks.highest(all, 2),
            ImmutableLongArray.copyOf(byDay)));
  }

  /** A weekly full refresh is its own weekday's habit, and does not count toward the others'. */
  private static long habit(long[] byDay, long median) {
    boolean[] peaks = new boolean[WEEK];
    for (int day = 0; day < WEEK; day++) {
      long[] weekday = weekday(byDay, day);
      peaks[day] = weekday.length >= 2 && Ranks.lowerMedian(weekday) > 2 * median;
    }
    long[] ordinary = sorted(byDay, IntStream.range(0, byDay.length).filter(i -> !peaks[i % WEEK]));
    return ordinary.length < HABIT_DAYS
        ? median
        : Math.max(median, Ranks.highest(ordinary, HABIT_DAYS));
  }

  private static long[] weekday(long[] byDay, int first) {
    return sorted(byDay, IntStream.iterate(first, i -> i < byDay.length, i -> i + WEEK));
  }

  /** Whether it has several days, and the middle half of them are much alike. */
  static boolean isSteady(IntToLongFunction daysAgo) {
    long[] known =
        IntStream.rangeClosed(1, SeriesTimeline.DAYS)
            .mapToLong(daysAgo)
            .filter(day -> day != NO_SAMPLE)
            .sorted()
            .toArray();
    int quarter = (known.length - 1) / 4;
    return known.length >= 4 && known[known.length - 1 - quarter] <= known[quarter] * 3 / 2;
  }

  /** The most that is still normal. */
  long limit(DetectionThreshold threshold) {
    // An erratic history widens the limit, but not without end.
    long noisy =
        Math.min(threshold.limit(usual, noisyMultiple), highest + threshold.limit(highest, 1));
    return Math.max(tightLimit(threshold), noisy);
  }

  /** The limit with no allowance for noise. */
  long tightLimit(DetectionThreshold threshold) {
    return threshold.limit(usual, leastMultiple);
  }

  /** On a log scale, and from week to week where it can be, so that a weekly shape is no noise. */
  private static double noise(long[] byDay, long[] all) {
    double[] weekOnWeek =
        IntStream.range(WEEK, byDay.length)
            .filter(i -> byDay[i] != NO_SAMPLE && byDay[i - WEEK] != NO_SAMPLE)
            .mapToDouble(i -> distance(byDay[i], byDay[i - WEEK]) / Math.sqrt(2))
            .toArray();
    double[] distances =
        weekOnWeek.length >= WEEK
            ? weekOnWeek
            : Arrays.stream(all)
                .mapToDouble(value -> distance(value, Ranks.lowerMedian(all)))
                .toArray();
    return Ranks.MAD_TO_SIGMA * Ranks.lowerMedian(distances).orElseThrow();
  }

  private static double distance(long a, long b) {
    return Math.abs(StrictMath.log((a + PENNY) / (b + PENNY)));
  }

  private static long[] sorted(long[] byDay, IntStream days) {
    return days.mapToLong(i -> byDay[i]).filter(value -> value != NO_SAMPLE).sorted().toArray();
  }
}
