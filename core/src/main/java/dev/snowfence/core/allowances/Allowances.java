package dev.snowfence.core.allowances;

import dev.snowfence.core.history.DailyHistory;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.state.Series;
import java.util.function.LongPredicate;

/** The parts of ordinary life that make a series spend more than its last five weeks suggest. */
public record Allowances(SpendHistoryReader spending, SourceCoverage coverage) {
  private static final int NOON = 12;

  /** For a rise from one hour to the timeline's last. */
  public Allowance of(SeriesTimeline timeline, long start) {
    int hours = (int) (timeline.last() - start + 1);
    return fromOwnPast(timeline, start)
        .plus(
            new MovedWork(spending, coverage).allowance(timeline.series(), hours, timeline.last()));
  }

  /** What a rhythm and missed runs account for. */
  public Allowance fromOwnPast(SeriesTimeline timeline, long start) {
    Series series = timeline.series();
    long today = EpochHours.day(start);
    DailyHistory history = spending.account().before(series, today);
    LongPredicate wasRead = day -> coverage.has(series, day * EpochHours.A_DAY + NOON);
    return Rhythms.allowance(history, wasRead, today)
        .plus(MissedRuns.allowance(timeline, history, coverage, start));
  }
}
