package dev.snowfence.core.allowances;

import dev.snowfence.core.history.DailyHistory;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesKind;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** The parts of ordinary life that make a series spend more than its last five weeks suggest. */
public record Allowances(SpendHistoryReader spending, SourceCoverage coverage) {
  private static final int NOON = 12;

  /**
   * For a rise from one hour to the timeline's last.
   *
   * @param expected what a rule expects of those hours already
   */
  public Allowance of(SeriesTimeline timeline, long start, long expected) {
    Series series = timeline.series();
    long firstDay = EpochHours.day(start);
    long lastDay = EpochHours.day(timeline.last());
    DailyHistory history = spending.account().before(series, firstDay);
    LongPredicate wasRead = day -> coverage.has(series, day * EpochHours.A_DAY + NOON);
    boolean namesWork = series.getKind() != SeriesKind.METER;
    Rhythms totals = new Rhythms(history.credits(), wasRead, firstDay, namesWork);
    // One dear run can be lost in a busy day's total, so the peaks are searched too.
    Allowance ownPast =
        totals
            .allowance(lastDay)
            .orMore(new Rhythms(history.peaks(), wasRead, firstDay, namesWork).allowance(lastDay))
            .plus(MissedRuns.allowance(timeline, history, coverage, start));
    // A rule expects the run of a job that seldom runs on any day, and it must not count twice.
    long ordinary = LongStream.rangeClosed(firstDay, lastDay).map(totals::ordinary).sum();
    int hours = (int) (timeline.last() - start + 1);
    return ownPast
        .less(Allowance.about(Math.max(0, expected - ordinary)))
        .plus(new MovedWork(spending, coverage).allowance(series, hours, timeline.last()))
        .plus(new CountedByQueries(spending, coverage).allowance(timeline, start));
  }
}
