package dev.snowfence.core.allowances;

import dev.snowfence.core.history.Ranks;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.store.EpochHours;
import java.util.stream.LongStream;

/** How much less a series spent in some hours than in the same hours of the three weeks before. */
final class Shortfall {
  static final int WEEK = 7 * EpochHours.A_DAY;

  private final SeriesTimeline timeline;
  private final SourceCoverage coverage;
  private final SeriesTimeline.Sums credits;

  Shortfall(SeriesTimeline timeline, SourceCoverage coverage) {
    this.timeline = timeline;
    this.coverage = coverage;
    credits = timeline.credits();
  }

  /** Negative if it spent more. */
  long over(int hours, long last) {
    long usual =
        Ranks.lowerMedian(
            LongStream.of(last - WEEK, last - 2 * WEEK, last - 3 * WEEK)
                .filter(end -> coverage.has(timeline.series(), end - hours + 1))
                .map(end -> credits.over(hours, end)));
    return usual - credits.over(hours, last);
  }

  /** 0 unless it spent under half of its usual, which noise seldom brings about. */
  long whileStopped(int hours, long last) {
    long shortfall = over(hours, last);
    return shortfall > credits.over(hours, last) ? shortfall : 0;
  }
}
