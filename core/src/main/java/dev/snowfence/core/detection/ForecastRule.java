package dev.snowfence.core.detection;

import static dev.snowfence.core.detection.HourlyHistory.DAY;
import static dev.snowfence.core.store.EpochHours.A_WEEK;

import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.state.Episode;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Sums a continuous series' errors from its forecast: Page's CUSUM test. It is computed backward
 * from the judged hour, over each stretch of up to a week, so that it needs no stored sum.
 */
final class ForecastRule {
  /** In hours of spend. With the least allowance, a single hour may cost 1.5 times its forecast. */
  private static final double LEAST_BURST = 0.3;

  /** Work that was missed may be made up within this time. */
  private static final int CATCH_UP_HOURS = 2 * DAY;

  private final SeriesTimeline timeline;
  private final HourlyForecast forecast;
  private final ForecastNoise noise;
  private final DetectionThreshold threshold;
  private final SeriesTimeline.Sums spent;
  private final double allowance;
  private final long last;

  /** The last hours of the timeline, with what they spent and what they might have. */
  private record Stretch(int hours, long observed, double limit, double cusum) {}

  /** No anomaly reaches back before {@code notBefore}, where an earlier incident ended. */
  static Optional<Anomaly> judge(
      SeriesTimeline timeline,
      HourlyForecast forecast,
      DetectionThreshold threshold,
      long notBefore) {
    return new ForecastRule(timeline, forecast, threshold).judge(notBefore);
  }

  /** Whether any stretch has spent more than the floor. If not, no forecast could fault it. */
  static boolean passesFloor(SeriesTimeline timeline, DetectionThreshold threshold) {
    return IntStream.rangeClosed(DAY, A_WEEK)
        .anyMatch(
            hours -> timeline.credits().over(hours, timeline.last()) > floor(threshold, hours));
  }

  /** The floor holds for each day, so that pennies never add up to a page. */
  private static double floor(DetectionThreshold threshold, int hours) {
    return threshold.floor() * Math.max(1, (double) hours / DAY);
  }

  private ForecastRule(
      SeriesTimeline timeline, HourlyForecast forecast, DetectionThreshold threshold) {
    this.timeline = timeline;
    this.forecast = forecast;
    this.threshold = threshold;
    noise = forecast.noise();
    spent = timeline.credits();
    allowance = noise.allowance() / threshold.sensitivity();
    last = timeline.last();
  }

  private Optional<Anomaly> judge(long notBefore) {
    // A sum stays high after its cause has ended, so the last hour must be raised too.
    if (rise(last) <= 0) {
      return Optional.empty();
    }
    // A schedule may slip by hours. Other work moves by one, when the clocks change.
    int slack = timeline.isScheduled() ? DAY / 2 : 1;
    double[] shifted = new double[2 * slack + 1];
    double risen = 0;
    Stretch worst = null;
    for (long from = last; from > last - A_WEEK && from >= notBefore; from--) {
      risen += rise(from);
      // What lies before an unread hour, or before ordinary ones, is another matter.
      if ((from < last && !forecast.knows(from)) || risen < -burst(noise.averageHour())) {
        break;
      }
      double expected = 0;
      for (int shift = -slack; shift <= slack; shift++) {
        shifted[slack + shift] += forecast.expected(from + shift);
        expected = Math.max(expected, shifted[slack + shift]);
      }
      if (rise(from) > 0) {
        Stretch stretch = stretch(from, expected);
        if (stretch.observed() > stretch.limit()
            && (worst == null || stretch.cusum() > worst.cusum())) {
          worst = stretch;
        }
      }
    }
    return Optional.ofNullable(worst).flatMap(this::unlessCatchingUp);
  }

  /** Half of the allowance parts a raised hour from an ordinary one. */
  private double rise(long hour) {
    return spent.over(1, hour) - forecast.expected(hour) * (1 + allowance / 2);
  }

  private double burst(double hourly) {
    return Math.max(noise.burst(), LEAST_BURST * hourly) / threshold.sensitivity();
  }

  private Stretch stretch(long from, double forecasted) {
    int hours = (int) (last - from) + 1;
    long observed = spent.over(hours, last);
    double expected = forecasted * (1 + drift(from));
    double scale = noise.scale(expected, hours);
    double margin = Math.max(floor(threshold, hours), allowance * scale + burst(scale / hours));
    return new Stretch(hours, observed, expected + margin, observed - expected - allowance * scale);
  }

  /**
   * How far above its forecast the day before was. Demand wanders, and a rise is measured from
   * where it stood. No more than the allowance counts, so that an incident hides no other.
   */
  private double drift(long from) {
    double observed = 0;
    double expected = 0;
    for (long hour = from - DAY; hour < from; hour++) {
      if (forecast.knows(hour)) {
        observed += spent.over(1, hour);
        expected += forecast.expected(hour);
      }
    }
    double scale = noise.scale(expected, DAY);
    return scale == 0 ? 0 : Math.max(0, Math.min(allowance, (observed - expected) / scale));
  }

  private Optional<Anomaly> unlessCatchingUp(Stretch stretch) {
    long from = last - stretch.hours() + 1;
    long limit = Math.round(stretch.limit() + backlog(from));
    if (stretch.observed() <= limit) {
      return Optional.empty();
    }
    List<Episode> episodes =
        LongStream.rangeClosed(from, last)
            .filter(hour -> spent.over(1, hour) > 0)
            .mapToObj(
                hour ->
                    new Episode(
                        hour, timeline.series(), spent.over(1, hour), forecast.expected(hour)))
            .toList();
    long began =
        timeline.hours().stream()
            .filter(hour -> hour.getHour() == from)
            .findFirst()
            .orElseThrow()
            .getFromMs();
    return Optional.of(
        new Anomaly(
            IncidentKind.OFF_PATTERN,
            timeline.series(),
            began,
            episodes,
            new AnomalyMeasure(stretch.hours(), stretch.observed(), limit, null)));
  }

  /** What a late start or an outage has left undone before an hour. */
  private double backlog(long from) {
    double backlog = 0;
    for (long hour = from - CATCH_UP_HOURS; hour < from; hour++) {
      long observed = spent.over(1, hour);
      long expected = forecast.expected(hour);
      // An hour that was as quiet a week ago has missed nothing, whatever its forecast.
      long weekAgo = forecast.knows(hour - A_WEEK) ? spent.over(1, hour - A_WEEK) : expected;
      boolean missed = observed * (1 + noise.allowance()) < Math.min(expected, weekAgo);
      if (forecast.knows(hour) && (missed || observed > expected)) {
        backlog = Math.max(0, backlog + expected - observed);
      }
    }
    return backlog;
  }
}
