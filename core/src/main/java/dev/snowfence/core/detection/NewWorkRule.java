package dev.snowfence.core.detection;

import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.events.IncidentKind;
import java.util.Optional;

/** Work with under a week of history is compared with the warehouse's dearest ordinary query. */
final class NewWorkRule {
  private NewWorkRule() {}

  static Optional<Anomaly> judge(
      SeriesPast past, SeriesPast warehouse, DetectionThreshold threshold, long notBefore) {
    if (!past.wasAbsentForAWeek()) {
      return Optional.empty();
    }
    SeriesTimeline timeline = past.timeline();
    int hours = past.windowSince(notBefore);
    long observed = timeline.credits().over(hours, timeline.last());
    Baseline baseline =
        RunCostRule.baseline(warehouse, timeline.latest().getFromMs(), true).orElse(null);
    long limit = baseline == null ? threshold.floor() : baseline.tightLimit(threshold);
    if (observed <= limit) {
      return Optional.empty();
    }
    if (!SeriesCatalogue.isMetered(timeline.series())) {
      // What it has not added to the warehouse is known work under a new label.
      long added = warehouse.excessOverUsual(hours);
      if (observed <= threshold.limit(Math.max(0, observed - added), Baseline.LEAST_MULTIPLE)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        Anomaly.over(
            IncidentKind.NEW_WORKLOAD,
            timeline,
            hours,
            0,
            new AnomalyMeasure(hours, observed, limit, baseline)));
  }
}
