package dev.snowfence.core.detection;

import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.state.SeriesHour;

/** What is usual for a series, in other figures than credits. */
public final class UsualActivity {
  private UsualActivity() {}

  /** The hourly rate of the largest size that it is in the habit of using, or 0 if not known. */
  public static long usualRate(SeriesTimeline timeline) {
    long[] byDay = new long[SeriesTimeline.DAYS + 2];
    for (SeriesHour hour : timeline.hours()) {
      int daysAgo =
          (int) ((timeline.last() - hour.getHour() + EpochHours.A_DAY / 2) / EpochHours.A_DAY);
      byDay[daysAgo] = Math.max(byDay[daysAgo], hour.getRate());
    }
    return Baseline.of(daysAgo -> byDay[daysAgo] == 0 ? Baseline.NO_SAMPLE : byDay[daysAgo])
        .map(Baseline::usual)
        .orElse(0L);
  }

  /** How many queries it usually runs in the hours that end with its last, if it runs at all. */
  public static long usualQueries(SeriesTimeline timeline, int hours) {
    SeriesTimeline.Sums queries = timeline.sums(SeriesHour::getQueries);
    int reach = timeline.isSparse() ? Math.max(hours, EpochHours.A_DAY) : hours;
    long last = timeline.last() + (reach - hours) / 2;
    return Baseline.of(
            daysAgo -> {
              long end = last - (long) daysAgo * EpochHours.A_DAY;
              long count = end > timeline.last() - hours ? 0 : queries.over(reach, end);
              return count == 0 ? Baseline.NO_SAMPLE : count;
            })
        .map(Baseline::typical)
        .orElse(0L);
  }
}
