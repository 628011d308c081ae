package dev.snowfence.reporting.spend;

import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;

import com.google.common.primitives.Longs;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.tables.IdleStretches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares one warehouse-hour's idle credits among the queries that ran last before its idle
 * stretches. The warehouse may have been suspended for part of a stretch, and nothing says which
 * part. So it is taken to stay up equally long after each query: as long as the meter shows.
 */
final class IdleCauses {
  /** Snowflake attributes a gap within one minute to the queries around it. */
  private static final long ATTRIBUTED_GAP_MS = 60_000;

  /** A query, known by its labels and its end, or the end of the hour if it ran beyond that. */
  record Cause(LabelSet labels, long endMs) {}

  /** The part of a stretch that is in this hour, after {@code earlierMs} in the hours before. */
  private record Stretch(Cause cause, long earlierMs, long millis) {
    long billedMs(long autoSuspendMs) {
      return Math.max(0, Math.min(millis, autoSuspendMs - earlierMs));
    }
  }

  private final long hourMs;
  private final List<Stretch> afterQueries = new ArrayList<>();
  private @Nullable Cause last;
  private long firstQueryMs;
  private long nanocreditsPerHour;

  IdleCauses(long hourMs) {
    this.hourMs = hourMs;
  }

  void add(LabelSet labels, String stretches) {
    IdleStretches.parse(
        stretches,
        (startMs, millis) -> {
          Cause cause = new Cause(labels, hourMs + startMs);
          afterQueries.add(new Stretch(cause, 0, millis));
          if (last == null || cause.endMs > last.endMs) {
            last = cause;
          }
        });
  }

  void setUse(long firstQueryMs, long nanocreditsPerHour) {
    this.firstQueryMs = firstQueryMs;
    this.nanocreditsPerHour = nanocreditsPerHour;
  }

  /** The hour's last query, or {@code before} if it has none. */
  Cause lastOr(Cause before) {
    return last == null ? before : last;
  }

  /**
   * Gives out exactly {@code idle}.
   *
   * @param before the last query of the earlier hours
   * @param metered the hour's meter
   * @param queried the credits of its queries
   */
  void split(long idle, Cause before, long metered, long queried, ObjLongConsumer<Cause> shares) {
    Stretch[] stretches = afterQueries.toArray(new Stretch[afterQueries.size() + 1]);
    stretches[afterQueries.size()] =
        new Stretch(before, Math.min(HOUR_MS, hourMs - before.endMs), firstQueryMs);
    long[] weights = idleMs(stretches, metered, queried);
    if (Longs.min(weights) == 0 && Longs.max(weights) == 0) {
      shares.accept(lastOr(before), idle); // No query ran, or only a further cluster was idle.
      return;
    }
    long[] split = Credits.split(idle, weights);
    for (int i = 0; i < split.length; i++) {
      if (split[i] != 0) {
        shares.accept(stretches[i].cause, split[i]);
      }
    }
  }

  /** How much of each stretch was billed, and not attributed to a query. */
  private long[] idleMs(Stretch[] stretches, long metered, long queried) {
    if (nanocreditsPerHour == 0) {
      return Arrays.stream(stretches).mapToLong(Stretch::millis).toArray();
    }
    long executingMs = HOUR_MS - billedMs(stretches, Long.MAX_VALUE);
    long attributed = autoSuspendMs(stretches, millis(queried) - executingMs, ATTRIBUTED_GAP_MS);
    long billedMs = billedMs(stretches, attributed) + Math.max(1, millis(metered - queried));
    long autoSuspend = autoSuspendMs(stretches, billedMs, 2 * HOUR_MS);
    long[] idleMs = new long[stretches.length];
    for (int i = 0; i < idleMs.length; i++) {
      idleMs[i] = stretches[i].billedMs(autoSuspend) - stretches[i].billedMs(attributed);
    }
    return idleMs;
  }

  private long millis(long nanocredits) {
    return Math.round((double) nanocredits * HOUR_MS / nanocreditsPerHour);
  }

  /** The shortest at which this much of the stretches would be billed, up to {@code most}. */
  private static long autoSuspendMs(Stretch[] stretches, long billedMs, long most) {
    long low = 0;
    long high = billedMs <= 0 ? 0 : most;
    while (low < high) {
      long middle = (low + high) / 2;
      if (billedMs(stretches, middle) < billedMs) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long billedMs(Stretch[] stretches, long autoSuspendMs) {
    long sum = 0;
    for (Stretch stretch : stretches) {
      sum += stretch.billedMs(autoSuspendMs);
    }
    return sum;
  }
}
