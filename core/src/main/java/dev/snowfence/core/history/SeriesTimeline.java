package dev.snowfence.core.history;

import com.google.common.collect.Lists;
import dev.snowfence.core.runs.Runs;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.state.RunPart;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A series over the five weeks up to an hour.
 *
 * @param hours those in which anything ran, in time order
 */
public record SeriesTimeline(Series series, long last, List<SeriesHour> hours) {
  public static final int DAYS = 35;

  /** Long enough for a window that ends half a day before the same time on the earliest day. */
  static final int HOURS = (DAYS + 1) * EpochHours.A_DAY;

  /** Sums of one figure over any stretch of a timeline. Hours outside it count as nothing. */
  public static final class Sums {
    private final long first;
    private final long[] before = new long[HOURS + 1];

    private Sums(SeriesTimeline timeline, ToLongFunction<SeriesHour> figure) {
      first = timeline.first();
      for (SeriesHour hour : timeline.hours) {
        before[(int) (hour.getHour() - first) + 1] = figure.applyAsLong(hour);
      }
      for (int i = 1; i <= HOURS; i++) {
        before[i] += before[i - 1];
      }
    }

    /** Over a number of hours that end with, and include, the given one. */
    public long over(int hours, long last) {
      return before[index(last + 1)] - before[index(last + 1 - hours)];
    }

    private int index(long hour) {
      return (int) Math.max(0, Math.min(HOURS, hour - first));
    }
  }

  static SeriesHour quiet(long hour) {
    long start = hour * EpochHours.MILLIS;
    return new SeriesHour(
        hour, 0L, 0L, 0L, 0L, 0, 0, 0L, start, start, 0L, List.of(), List.of(), null, null);
  }

  public long first() {
    return last - HOURS + 1;
  }

  /** The last hour, whether or not anything ran in it. */
  public SeriesHour latest() {
    boolean ran = !hours.isEmpty() && hours.get(hours.size() - 1).getHour() == last;
    return ran ? hours.get(hours.size() - 1) : quiet(last);
  }

  public Sums sums(ToLongFunction<SeriesHour> figure) {
    return new Sums(this, figure);
  }

  public Sums credits() {
    return sums(SeriesHour::getNanocredits);
  }

  /**
   * The past, as it compares with the last hour. An estimate may always run above attribution, as
   * for a light query beside heavy ones, so it is set against the larger of the two.
   */
  public Sums comparable() {
    return isEstimated()
        ? sums(hour -> Math.max(hour.getNanocredits(), hour.getAsEstimated()))
        : credits();
  }

  public boolean isEstimated() {
    return latest().getEstimatedNanocredits() > 0;
  }

  /** Work that never ends has none, and is judged by its hours. */
  public List<WorkloadRun> runs() {
    return WorkloadRun.in(hours).stream().filter(run -> !run.isEndless()).toList();
  }

  /** The runs that reach into the last hour. */
  public List<WorkloadRun> latestRuns() {
    Set<String> ids = latest().getRuns().stream().map(RunPart::getRun).collect(Collectors.toSet());
    List<RunPart> parts = new ArrayList<>();
    // A part that ended before this cannot belong to any of them.
    long reach = last * EpochHours.MILLIS;
    for (SeriesHour hour : Lists.reverse(hours)) {
      if ((hour.getHour() + 1) * EpochHours.MILLIS < reach) {
        break;
      }
      List<RunPart> named =
          hour.getRuns().stream().filter(part -> ids.contains(part.getRun())).toList();
      if (named.stream().mapToLong(RunPart::getToMs).max().orElse(Long.MIN_VALUE) >= reach) {
        parts.addAll(named);
        for (RunPart part : named) {
          reach = Math.min(reach, part.getFromMs() - Runs.longestPauseMs(part.getRun()));
        }
      }
    }
    return WorkloadRun.of(parts).stream()
        .filter(run -> run.lastHour() == last && !run.isEndless())
        .toList();
  }

  /** The hours in which it spent anything, in order. */
  public long[] activeHours() {
    long[] active = new long[hours.size()];
    int count = 0;
    for (SeriesHour hour : hours) {
      if (hour.getNanocredits() > 0) {
        active[count++] = hour.getHour();
      }
    }
    return Arrays.copyOf(active, count);
  }

  /** The hours in which it began to spend after a pause. */
  public long[] starts() {
    long[] active = activeHours();
    return IntStream.range(0, active.length)
        .filter(i -> i == 0 || active[i] > active[i - 1] + 1)
        .mapToLong(i -> active[i])
        .toArray();
  }

  /** Whether dbt nodes and DAG tasks make up a quarter of it or more. */
  public boolean isScheduled() {
    long scheduled = 0;
    long all = 0;
    for (SeriesHour hour : hours) {
      scheduled += hour.getScheduledNanocredits();
      all += hour.getNanocredits();
    }
    return scheduled * 4 > all;
  }

  /** Whether it has spent in fewer than a third of the hours since it first did. */
  public boolean isSparse() {
    long[] active = activeHours();
    return active.length == 0 || active.length * 3L < last - active[0] + 1;
  }
}
