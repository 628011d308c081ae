package dev.snowfence.reporting.advice.usage;

import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;

import com.google.common.primitives.ImmutableLongArray;
import com.google.common.primitives.Longs;
import dev.snowfence.core.suspension.EarlySuspension;
import java.util.Arrays;
import java.util.PriorityQueue;

/**
 * Stretches of time. Starts and ends are sorted apart, which is all that counting and joining need,
 * and takes no object for each of a million queries.
 */
public final class BusySpans {

  public static final BusySpans NONE = new Builder().build();

  /** Queries after each has waited for a slot, and the sum of their waits. */
  public record Queued(BusySpans spans, long waitMs) {}

  private final long[] starts;
  private final long[] ends;

  /** Takes spans in any order. It starts small, as there may be one for each of many tags. */
  public static final class Builder {
    private final ImmutableLongArray.Builder starts = ImmutableLongArray.builder(1);
    private final ImmutableLongArray.Builder ends = ImmutableLongArray.builder(1);

    public void add(long start, long end) {
      starts.add(start);
      ends.add(end);
    }

    public void addAll(BusySpans spans) {
      starts.addAll(spans.starts);
      ends.addAll(spans.ends);
    }

    public BusySpans build() {
      return new BusySpans(starts.build().toArray(), ends.build().toArray());
    }
  }

  private BusySpans(long[] starts, long[] ends) {
    Arrays.sort(starts);
    Arrays.sort(ends);
    this.starts = starts;
    this.ends = ends;
  }

  public static BusySpans of(long start, long end) {
    return new BusySpans(new long[] {start}, new long[] {end});
  }

  public int count() {
    return starts.length;
  }

  /** Starts and ends belong together only once the spans are joined. */
  public long start(int index) {
    return starts[index];
  }

  public long end(int index) {
    return ends[index];
  }

  public long lastStart() {
    return starts[starts.length - 1];
  }

  long last() {
    return ends[ends.length - 1];
  }

  public long millis() {
    return within(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  public long within(long from, long to) {
    long total = 0;
    for (int i = 0; i < starts.length; i++) {
      if (ends[i] > from && starts[i] < to) {
        total += Math.min(to, ends[i]) - Math.max(from, starts[i]);
      }
    }
    return total;
  }

  /** The milliseconds in each of some hours. */
  public long[] byHour(long from, int hours) {
    long[] millis = new long[hours];
    for (int i = 0; i < starts.length; i++) {
      long end = Math.min(ends[i] - from, hours * HOUR_MS);
      for (long at = Math.max(0, starts[i] - from); at < end; at += HOUR_MS - at % HOUR_MS) {
        millis[(int) (at / HOUR_MS)] += Math.min(end - at, HOUR_MS - at % HOUR_MS);
      }
    }
    return millis;
  }

  /** The median number of these spans that are open when one of the others starts. */
  public long usuallyOpenAt(BusySpans others) {
    long[] open = new long[others.count()];
    int started = 0;
    int ended = 0;
    for (int i = 0; i < open.length; i++) {
      started = pass(starts, started, others.starts[i]);
      ended = pass(ends, ended, others.starts[i]);
      open[i] = (long) started - ended;
    }
    return Medians.of(Arrays.stream(open));
  }

  private static int pass(long[] times, int from, long time) {
    int next = from;
    while (next < times.length && times[next] <= time) {
      next++;
    }
    return next;
  }

  public BusySpans plus(BusySpans others) {
    return new BusySpans(Longs.concat(starts, others.starts), Longs.concat(ends, others.ends));
  }

  /** Without these, which must be among them. */
  public BusySpans minus(BusySpans some) {
    return new BusySpans(without(starts, some.starts), without(ends, some.ends));
  }

  private static long[] without(long[] all, long[] some) {
    long[] left = new long[all.length - some.length];
    int taken = 0;
    for (int i = 0; i < all.length; i++) {
      if (taken < some.length && all[i] == some[taken]) {
        taken++;
      } else {
        left[i - taken] = all[i];
      }
    }
    return left;
  }

  public BusySpans later(long millis) {
    return new BusySpans(
        Arrays.stream(starts).map(time -> time + millis).toArray(),
        Arrays.stream(ends).map(time -> time + millis).toArray());
  }

  /** The time that both cover. Each must be joined. */
  public long overlapMs(BusySpans other) {
    long total = 0;
    int i = 0;
    int j = 0;
    while (i < starts.length && j < other.starts.length) {
      total += Math.max(0, Math.min(ends[i], other.ends[j]) - Math.max(starts[i], other.starts[j]));
      if (ends[i] < other.ends[j]) {
        i++;
      } else {
        j++;
      }
    }
    return total;
  }

  /**
   * First come, first served. The nth start is paired with the nth end, which keeps the number of
   * queries that run at each moment, though not each one's length.
   */
  public Queued queued(long slots) {
    long[] from = new long[starts.length];
    long[] to = new long[starts.length];
    long waitMs = 0;
    PriorityQueue<Long> running = new PriorityQueue<>();
    for (int i = 0; i < starts.length; i++) {
      while (!running.isEmpty() && running.element() <= starts[i]) {
        running.remove();
      }
      from[i] = running.size() < Math.max(1, slots) ? starts[i] : running.remove();
      to[i] = from[i] + ends[i] - starts[i];
      waitMs += from[i] - starts[i];
      running.add(to[i]);
    }
    return new Queued(new BusySpans(from, to), waitMs);
  }

  /** For replaying these queries as the rule that suspends early does. */
  public EarlySuspension forEarlySuspension() {
    return new EarlySuspension(starts, ends);
  }

  /** Closes the gaps of up to this length. */
  public BusySpans joined(long gap) {
    return joined(gap, 0, 0);
  }

  /** What a warehouse with this auto-suspend bills for this work: one span for each resume. */
  public BusySpans billed(long autoSuspendSeconds) {
    long idle = autoSuspendSeconds * 1000;
    return joined(idle, idle, EarlySuspension.MINIMUM_MS);
  }

  /** Replays call this very often, so it counts first, and no array has to grow. */
  private BusySpans joined(long gap, long tail, long least) {
    int count = 0;
    for (int i = 0; i < starts.length; i++) {
      count += isBeforeGap(i, gap) ? 1 : 0;
    }
    long[] from = new long[count];
    long[] to = new long[count];
    int first = 0;
    int next = 0;
    for (int i = 0; i < starts.length; i++) {
      if (isBeforeGap(i, gap)) {
        from[next] = starts[first];
        to[next++] = Math.max(ends[i] + tail, starts[first] + least);
        first = i + 1;
      }
    }
    return new BusySpans(from, to);
  }

  private boolean isBeforeGap(int index, long gap) {
    return index + 1 == starts.length || starts[index + 1] > ends[index] + gap;
  }
}
