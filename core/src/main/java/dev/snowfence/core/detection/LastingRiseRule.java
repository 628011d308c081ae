package dev.snowfence.core.detection;

import static dev.snowfence.core.history.Ranks.lowerMedian;

import dev.snowfence.core.history.Ranks;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.IncidentKind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Occasional work that has been a little dearer on every day since some day. The days' errors are
 * summed, until they pass both the floor and what its noise could add up to.
 */
final class LastingRiseRule {
  static final int MOST_DAYS = 14;

  private static final int WEEK = 7;
  private static final int LEAST_DAYS = 2;
  private static final int LEAST_DAYS_BEFORE = 2 * WEEK;
  private static final int LONG_WEEKEND = 3;

  /** Each day must be this far above its expected level, and all of them together twice as far. */
  private static final double LEAST_RISE = 0.1;

  /** Work with no schedule is steady if its days stray by less than this share. */
  private static final double STEADY = 0.25;

  private static final double DEVIATIONS = 4.5;

  /** Nine errors in ten lie within this many standard deviations. */
  private static final double NINE_IN_TEN = 1.645;

  private final SeriesPast past;
  private final DetectionThreshold threshold;

  /** By days ago, from today's twelve hours back. */
  private final long[] spent = new long[SeriesTimeline.DAYS + 1];

  private LastingRiseRule(SeriesPast past, DetectionThreshold threshold) {
    this.past = past;
    this.threshold = threshold;
    spent[0] = past.timeline().credits().over(SeriesPast.WINDOW, past.timeline().last());
    for (int day = 1; day < spent.length; day++) {
      spent[day] = past.dearest(SeriesPast.WINDOW, day, SeriesPast.WINDOW);
    }
  }

  static Optional<Anomaly> judge(SeriesPast past, DetectionThreshold threshold, long notBefore) {
    LastingRiseRule rule = new LastingRiseRule(past, threshold);
    long last = past.timeline().last();
    return IntStream.rangeClosed(LEAST_DAYS, MOST_DAYS)
        .takeWhile(days -> last - (long) (days - 1) * EpochHours.A_DAY >= notBefore)
        .takeWhile(days -> rule.spent[0] > rule.onWeekday(0, days) * (1 + LEAST_RISE))
        .mapToObj(rule::over)
        .flatMap(Optional::stream)
        .max(Comparator.comparingLong(Anomaly::excess));
  }

  /** Whether enough days are known for even the shortest rise to be judged. */
  static boolean hasHistory(SeriesPast past) {
    return IntStream.rangeClosed(LEAST_DAYS, SeriesTimeline.DAYS)
            .filter(day -> past.hasSample(day, SeriesPast.WINDOW))
            .count()
        >= LEAST_DAYS_BEFORE;
  }

  /** The rise that began this many days ago, counting today. */
  private Optional<Anomaly> over(int days) {
    if (before(days).count() < LEAST_DAYS_BEFORE) {
      return Optional.empty();
    }
    long[] usual = usualByWeekday(days);
    int[] raised = raisedDays(usual);
    if (raised.length == 0 || raised[raised.length - 1] != days - 1) {
      return Optional.empty();
    }
    long observed = Arrays.stream(raised).mapToLong(day -> spent[day]).sum();
    long expected = Arrays.stream(raised).mapToLong(day -> usual[day % WEEK]).sum();
    double deviation = deviation(days);
    double noise = DEVIATIONS * deviation * Math.sqrt(raised.length);
    long slack = (long) (LEAST_RISE * expected);
    long limit =
        threshold.limitAbove(
            expected + slack, Math.max(noise, (double) (threshold.floor() + slack)));
    // One dear day is for the other rules to judge, so it counts for no more than the next.
    long[] rises = Arrays.stream(raised).mapToLong(day -> spent[day] - usual[day % WEEK]).toArray();
    long spike = Ranks.highest(LongStream.of(rises), 1) - Ranks.highest(LongStream.of(rises), 2);
    // After a week the level is the new normal, unless it has only now added up to the floor.
    boolean settled = days > WEEK && observed - expected > 2 * threshold.floor();
    // People have busy spells, and a job that is run by hand may be run again the next day.
    boolean erratic =
        past.timeline().isScheduled()
            ? expected == 0 && raised.length < 3
            : deviation * raised.length >= STEADY * expected;
    if (observed - spike <= limit || settled || erratic) {
      return Optional.empty();
    }
    int hours = (days - 1) * EpochHours.A_DAY + SeriesPast.WINDOW;
    SeriesTimeline timeline = past.timeline();
    long all = timeline.credits().over(hours, timeline.last());
    return Optional.of(
        Anomaly.over(
            IncidentKind.OFF_PATTERN,
            timeline,
            hours,
            (long) ((double) all * expected / observed),
            new AnomalyMeasure(hours, observed, limit, null)));
  }

  /** From today back. A day on which it usually rests neither counts nor ends them. */
  private int[] raisedDays(long[] usual) {
    IntStream.Builder raised = IntStream.builder();
    int latest = 0;
    for (int day = 0; day < spent.length; day++) {
      long level = usual[day % WEEK];
      if (level > 0 || spent[day] > 0) {
        // A monthly job's last run on time is no part of the daily ones that began later.
        boolean apart = level == 0 && day - latest > LONG_WEEKEND;
        if (apart || spent[day] <= level * (1 + LEAST_RISE)) {
          break;
        }
        raised.add(day);
        latest = day;
      }
    }
    return raised.build().toArray();
  }

  /** The days before the rise that have a figure. */
  private IntStream before(int days) {
    return IntStream.range(days, spent.length).filter(day -> spent[day] != Baseline.NO_SAMPLE);
  }

  /** A weekday has few days to go by, so a level just under the other days' is taken for chance. */
  private long onWeekday(int weekday, int days) {
    long own =
        lowerMedian(before(days).filter(day -> day % WEEK == weekday).mapToLong(d -> spent[d]));
    long anyDay = lowerMedian(before(days).mapToLong(day -> spent[day]));
    return own * 2 > anyDay ? Math.max(own, anyDay) : own;
  }

  /**
   * Each weekday's median before the rise, or the level that growth had reached the week before.
   */
  private long[] usualByWeekday(int days) {
    long lastWeek = lowerMedian(before(days).limit(WEEK).mapToLong(day -> spent[day]));
    long[] usual = new long[WEEK];
    for (int day = days; day < days + WEEK; day++) {
      long median = onWeekday(day % WEEK, days);
      boolean fullDay = spent[day] * 2 > lastWeek;
      usual[day % WEEK] = fullDay ? Math.max(median, lastWeek) : median;
    }
    return usual;
  }

  /**
   * From week to week. Work that comes and goes has a median change of 0, so a high rank is used.
   */
  private double deviation(int days) {
    long[] changes =
        before(days)
            .filter(day -> day + WEEK < spent.length && spent[day + WEEK] != Baseline.NO_SAMPLE)
            .mapToLong(day -> Math.abs(spent[day] - spent[day + WEEK]))
            .toArray();
    return Ranks.highest(LongStream.of(changes), changes.length / 10 + 1)
        / NINE_IN_TEN
        / Math.sqrt(2);
  }
}
