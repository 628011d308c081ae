package dev.snowfence.core.detection;

import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.events.IncidentKind;
import java.util.Optional;

/**
 * Occasional work may start at any time, so its last twelve hours are compared with the dearest
 * twelve of each day on which it ran.
 */
final class DailySpendRule {
  /** A window stays high after a spike has ended, so its last hour must be raised too. */
  private static final double RAISED = 1.2;

  private DailySpendRule() {}

  /** The window does not reach back before {@code notBefore}, where an earlier incident ended. */
  static Optional<Anomaly> judge(SeriesPast past, DetectionThreshold threshold, long notBefore) {
    SeriesTimeline timeline = past.timeline();
    SeriesTimeline.Sums spent = timeline.credits();
    long last = timeline.last();
    int hours = past.windowSince(notBefore);
    long observed = spent.over(hours, last);
    Baseline baseline = observed > threshold.floor() ? past.whenItRan(hours).orElse(null) : null;
    if (baseline == null || observed <= baseline.limit(threshold)) {
      return Optional.empty();
    }
    long raised = (long) (RAISED * baseline.usual() / hours);
    if (spent.over(1, last) <= raised) {
      return Optional.empty();
    }
    // The anomaly starts with the window's first hour that is neither usual nor next to nothing.
    long least = Math.max(raised, spent.over(1, last) / 10);
    int abnormal = hours;
    while (spent.over(1, last - abnormal + 1) <= least) {
      abnormal--;
    }
    return Optional.of(
        Anomaly.over(
            IncidentKind.OFF_PATTERN,
            timeline,
            abnormal,
            past.whenItRan(abnormal).map(Baseline::typical).orElse(0L),
            new AnomalyMeasure(hours, observed, baseline.limit(threshold), baseline)));
  }
}
