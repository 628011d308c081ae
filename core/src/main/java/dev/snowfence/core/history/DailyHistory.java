package dev.snowfence.core.history;

import dev.snowfence.state.DailySpend;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A series over the thirteen months before a day, on every warehouse. Days on which it spent
 * nothing are left out.
 *
 * @param credits by day
 * @param peaks by day, the dearest run that began on it. For a meter, the dearest hour
 */
public record DailyHistory(NavigableMap<Long, Long> credits, NavigableMap<Long, Long> peaks) {
  /** Enough to see the same month of the year before. */
  public static final int DAYS = 397;

  static DailyHistory before(long today, List<DailySpend> rows) {
    NavigableMap<Long, Long> credits = new TreeMap<>();
    NavigableMap<Long, Long> peaks = new TreeMap<>();
    Set<Long> overMidnight = new TreeSet<>();
    for (DailySpend row : rows) {
      if (row.getDay() < today && row.getDay() >= today - DAYS) {
        credits.merge(row.getDay(), row.getNanocredits(), Long::sum);
        peaks.merge(row.getDay(), row.getPeakNanocredits(), Math::max);
        if (row.getPeakGoesOn()) {
          overMidnight.add(row.getDay());
        }
      }
    }
    overMidnight.forEach(day -> peaks.merge(day, peaks.getOrDefault(day + 1, 0L), Long::sum));
    return new DailyHistory(credits, peaks);
  }
}
