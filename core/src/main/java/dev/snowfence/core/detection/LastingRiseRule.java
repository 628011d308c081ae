package dev.snowfence.core.detection;

import static dev.snowfence.core.history.Ranks.lowerMedian;

import dev.snowfence.core.history.Ranks;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.IncidentKind;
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

  /** Each day must be this far above its expected level, and all of them together twice as far. */
  private static final double LEAST_RISE = 0.1;

  private static final double DEVIATIONS = 5;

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
    return IntStream.rangeClosed(2, MOST_DAYS)
        .takeWhile(days -> last - (long) (days - 1) * EpochHours.A_DAY >= notBefore)
        .takeWhile(days -> rule.spent[0] > rule.onWeekday(0, days) * (1 + LEAST_RISE))
        .mapToObj(rule::over)
        .flatMap(Optional::stream)
        .max(Comparator.comparingLong(Anomaly::excess));
  }

  private Optional<Anomaly> over(int days) {
    if (before(days).count() < 2 * WEEK) {
      return Optional.empty();
    }
    long[] byWeekday = IntStream.range(0, WEEK).mapToLong(day -> onWeekday(day, days)).toArray();
    double growth = growth(days, byWeekday);
    long observed = 0;
    long expected = 0;
    int raised = 0;
    for (int day = 0; day < days; day++) {
      long usual = (long) (byWeekday[day % WEEK] * growth);
      boolean rested = usual == 0 && spent[day] == 0 && day < days - 1;
      if (!rested && spent[day] <= usual * (1 + LEAST_RISE)) {
        return Optional.empty();
      }
      observed += spent[day];
      expected += usual;
      raised += rested ? 0 : 1;
    }
    // A rise is measured from its first day, or its own earlier days would pass for the usual.
    int dayBefore =
        before(days)
            .filter(day -> spent[day] > 0 || byWeekday[day % WEEK] > 0)
            .findFirst()
            .orElse(days);
    if (spent[dayBefore] > byWeekday[dayBefore % WEEK] * growth * (1 + LEAST_RISE)) {
      return Optional.empty();
    }
    double noise = DEVIATIONS * deviation(days) * Math.sqrt(raised);
    long limit = threshold.limitAbove(expected, Math.max(noise, 2 * LEAST_RISE * expected));
    // After a week the level is the new normal, unless it has only now added up to the floor.
    boolean settled = days > WEEK && observed - expected > 2 * threshold.floor();
    // Work with no schedule that seldom runs has no level to rise from.
    boolean erratic = expected == 0 && (raised < 3 || !past.timeline().isScheduled());
    if (observed <= limit || settled || erratic) {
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

  /** The days before the rise that have a figure. */
  private IntStream before(int days) {
    return IntStream.range(days, spent.length).filter(day -> spent[day] != Baseline.NO_SAMPLE);
  }

  /** A weekday has few days to go by, so a level just under the other days' is taken for chance. */
  private long onWeekday(int weekday, int days) {
    long own = lowerMedian(before(days).filter(day -> day % WEEK == weekday).mapToLong(d -> spent[d]));
    long anyDay = lowerMedian(before(days).mapToLong(day -> spent[day]));
    return own * 2 > anyDay ? Math.max(own, anyDay) : own;
  }

  /** Steady growth has lifted the week before the rise above the weeks before that. */
  private double growth(int days, long[] byWeekday) {
    long percent =
        lowerMedian(
            before(days)
                .filter(day -> byWeekday[day % WEEK] > 0)
                .limit(WEEK)
                .mapToLong(day -> Math.round(100.0 * spent[day] / byWeekday[day % WEEK])));
    return Math.max(1, percent / 100.0);
  }

  /** From week to week. Work that comes and goes has a median change of 0, so a high rank is used. */
  private double deviation(int days) {
    long[] changes =
        before(days)
            .filter(day -> day + WEEK < spent.length && spent[day + WEEK] != Baseline.NO_SAMPLE)
            .mapToLong(day -> Math.abs(spent[day] - spent[day + WEEK]))
            .toArray();
    return Ranks.highest(LongStream.of(changes), changes.length / 10 + 1) / NINE_IN_TEN / Math.sqrt(2);
  }
}
