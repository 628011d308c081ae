package dev.snowfence.core.detection;

import static dev.snowfence.core.detection.HourlyHistory.DAY;
import static dev.snowfence.core.detection.HourlyHistory.WEEK;

import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.state.SeriesHour;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;

/**
 * What a series is expected to spend in each hour: its shape by hour of the week, times its recent
 * level. Both come from the five weeks of whole UTC days before the judged hour. Only ranks are
 * used, so an earlier incident changes little.
 */
final class HourlyForecast {
  /** The whole days that any week holds. */
  private static final int LEAST_DAYS = 6;

  /**
   * The level is what a third of this many days reached. So a rise is normal after one week, and a
   * holiday of up to two weeks does not lower it.
   */
  private static final int LEVEL_DAYS = 21;

  /** Longer than any long weekend. */
  private static final int PAUSE_HOURS = 5 * DAY;

  /** The history, the judged day, and the next, from which work may be brought forward. */
  private static final int HOURS = HourlyHistory.HOURS + 2 * DAY;

  private final long first;
  private final BitSet known;
  private final double[] expected;
  private final ForecastNoise noise;
  private final boolean continuous;

  /** Empty with under a week of history. */
  static Optional<HourlyForecast> of(SeriesTimeline timeline, SourceCoverage coverage) {
    long first = EpochHours.day(timeline.last()) * DAY - HourlyHistory.HOURS;
    BitSet known = knownHours(timeline, coverage, first);
    SeriesTimeline.Sums past = timeline.comparable();
    HourlyHistory history =
        new HourlyHistory(hour -> known.get(hour) ? past.over(1, first + hour) : Double.NaN);
    return history.dayCount() < LEAST_DAYS
        ? Optional.empty()
        : Optional.of(new HourlyForecast(timeline, first, known, history));
  }

  private HourlyForecast(SeriesTimeline timeline, long first, BitSet known, HourlyHistory history) {
    this.first = first;
    this.known = known;
    HourlyHistory levelled = history.levelled();
    double[] shape = new double[HOURS];
    Arrays.setAll(shape, levelled::typical);
    // Under steady growth, the level is that of a week ago.
    double level =
        level(history.ratios(history.days(), hour -> shape[hour])) * history.weeklyGrowth();
    noise = ForecastNoise.of(levelled, shape, level);
    double[] habits = new double[DAY];
    Arrays.setAll(habits, history::dailyHabit);
    expected = new double[HOURS];
    Arrays.setAll(expected, hour -> Math.max(shape[hour] * level, habits[hour % DAY]));
    int active = 0;
    boolean estimated = timeline.isEstimated();
    for (SeriesHour hour : timeline.hours()) {
      int index = (int) (hour.getHour() - first);
      if (index >= 0 && known.get(index)) {
        active++;
        if (estimated && hour.getAsEstimated() > hour.getNanocredits()) {
          // The forecast is of estimates, and this hour has since been attributed less.
          expected[index] *= (double) hour.getNanocredits() / hour.getAsEstimated();
        }
      }
    }
    continuous = active * 3 >= known.cardinality();
  }

  /** In nanocredits. An hour beyond the history and the next day is like its hour of the week. */
  long expected(long hour) {
    long index = hour - first;
    boolean held = index >= 0 && index < HOURS;
    return Math.round(
        expected[held ? (int) index : HOURS - WEEK + Math.floorMod(index - HOURS, WEEK)]);
  }

  /** Whether an hour's spend says anything: it was read, and is neither before nor in a pause. */
  boolean knows(long hour) {
    return hour >= first && hour < first + HOURS && known.get((int) (hour - first));
  }

  /** Whether the series is active in at least a third of the known hours. */
  boolean isContinuous() {
    return continuous;
  }

  ForecastNoise noise() {
    return noise;
  }

  private static double level(double[] dailyRatios) {
    int days = dailyRatios.length;
    return days == 0
        ? 1
        : HourlyHistory.upperThird(
            Arrays.copyOfRange(dailyRatios, Math.max(0, days - LEVEL_DAYS), days));
  }

  /** A timeline of idle time lists each metered hour, so a busy warehouse is not in a pause. */
  private static BitSet knownHours(SeriesTimeline timeline, SourceCoverage coverage, long first) {
    BitSet known = new BitSet(HOURS);
    long[] active = timeline.hours().stream().mapToLong(SeriesHour::getHour).toArray();
    for (int i = 0; i < active.length; i++) {
      long next = i + 1 < active.length ? active[i + 1] : timeline.last() + 1;
      long end = next - active[i] > PAUSE_HOURS ? active[i] + 1 : next;
      for (long hour = Math.max(first, active[i]); hour < end; hour++) {
        known.set((int) (hour - first), coverage.has(timeline.series(), hour));
      }
    }
    return known;
  }
}
