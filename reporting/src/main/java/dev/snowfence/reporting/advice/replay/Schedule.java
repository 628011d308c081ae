package dev.snowfence.reporting.advice.replay;

import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;
import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;
import static dev.snowfence.reporting.filter.UtcDays.MINUTE_MS;

import com.google.common.collect.ImmutableList;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.Medians;
import dev.snowfence.reporting.advice.usage.QueryInitiator;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A source whose runs start at a steady pace, which people's queries do not.
 *
 * @param runs its queries, joined
 * @param runMs how long a run usually takes
 */
public record Schedule(QueryInitiator source, BusySpans runs, long paceMs, long runMs) {

  /** The longest pause within a run: of a poller, of a script, and of a DAG. */
  private static final ImmutableList<Long> PAUSES_MS =
      ImmutableList.of(2_000L, 10_000L, MINUTE_MS, 5 * MINUTE_MS);

  private static final ImmutableList<Integer> CRON_MINUTES =
      ImmutableList.of(5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440);
  private static final int LEAST_RUNS = 5;
  private static final int LATEST_RUNS = 50;
  private static final long WEEK_MS = 7 * DAY_MS;

  /** A start every so many minutes, at this many minutes past midnight UTC. */
  public record Cron(int everyMinutes, int offsetMinutes) {
    public Cron later(int minutes) {
      return new Cron(everyMinutes, (offsetMinutes + minutes) % everyMinutes);
    }

    @Override
    public String toString() {
      int minute = offsetMinutes % 60;
      int hour = offsetMinutes / 60;
      if (everyMinutes < 60) {
        return "%d-59/%d * * * *".formatted(minute, everyMinutes);
      }
      return switch (everyMinutes) {
        case 60 -> minute + " * * * *";
        case 1440 -> "%d %d * * *".formatted(minute, hour);
        default -> "%d %d-23/%d * * *".formatted(minute, hour, everyMinutes / 60);
      };
    }
  }

  static Optional<Schedule> of(QueryInitiator source, UsagePeriod period) {
    if (source.kind() == WorkloadKind.NONE
        || source.isSnowfence()
        || source.busy().count() < LEAST_RUNS
        || source.busy().lastStart() < period.end() - 3 * DAY_MS) {
      return Optional.empty();
    }
    BusySpans runs = source.busy();
    for (long pause : PAUSES_MS) {
      runs = runs.joined(pause);
      Optional<Schedule> schedule = steady(source, runs, period);
      if (schedule.isPresent()) {
        return schedule;
      }
    }
    return Optional.empty();
  }

  private static Optional<Schedule> steady(
      QueryInitiator source, BusySpans runs, UsagePeriod period) {
    if (runs.count() < LEAST_RUNS) {
      return Optional.empty();
    }
    long[] gaps = latest(runs).skip(1).mapToLong(i -> runs.start(i) - runs.start(i - 1)).toArray();
    long pace = Medians.of(Arrays.stream(gaps));
    long inLastWeek =
        IntStream.range(0, runs.count())
            .filter(i -> runs.start(i) >= period.end() - WEEK_MS)
            .count();
    // The statements of one nightly loop are steady too, but only while it lasts.
    boolean lasts = 5 * inLastWeek * pace >= Math.min(WEEK_MS, period.covered().millis());
    long runMs = Medians.of(latest(runs).mapToLong(i -> runs.end(i) - runs.start(i)));
    return lasts && areMostlyNear(gaps, pace, pace / 10)
        ? Optional.of(new Schedule(source, runs, pace, runMs))
        : Optional.empty();
  }

  private static IntStream latest(BusySpans runs) {
    return IntStream.range(Math.max(0, runs.count() - LATEST_RUNS), runs.count());
  }

  private static boolean areMostlyNear(long[] values, long usual, long tolerance) {
    return 4 * Arrays.stream(values).filter(value -> Math.abs(value - usual) <= tolerance).count()
        >= 3L * values.length;
  }

  /** Empty if its starts drift against the clock. */
  public Optional<Cron> cron() {
    return CRON_MINUTES.stream()
        .filter(minutes -> Math.abs(minutes * MINUTE_MS - paceMs) <= paceMs / 10)
        .findFirst()
        .flatMap(this::cron);
  }

  private Optional<Cron> cron(int minutes) {
    long every = minutes * MINUTE_MS;
    // Counted from half a turn before the last start, so that no usual start wraps around.
    long origin = runs.lastStart() - every / 2;
    long[] offsets =
        latest(runs).mapToLong(i -> Math.floorMod(runs.start(i) - origin, every)).toArray();
    long usual = Medians.of(Arrays.stream(offsets));
    return areMostlyNear(offsets, usual, MINUTE_MS)
        ? Optional.of(new Cron(minutes, (int) (Math.floorMod(origin + usual, every) / MINUTE_MS)))
        : Optional.empty();
  }

  /** One run on the hour that does all of that hour's work, since a loader has no less to load. */
  public BusySpans hourly() {
    Map<Long, Long> workMs = new HashMap<>();
    for (int i = 0; i < runs.count(); i++) {
      workMs.merge(runs.start(i) / HOUR_MS * HOUR_MS, runs.end(i) - runs.start(i), Long::sum);
    }
    BusySpans.Builder kept = new BusySpans.Builder();
    workMs.forEach((hour, millis) -> kept.add(hour, hour + millis));
    return kept.build();
  }

  /** Each run, so many times as long. */
  public BusySpans slowed(long times) {
    BusySpans.Builder slow = new BusySpans.Builder();
    for (int i = 0; i < runs.count(); i++) {
      slow.add(runs.start(i), runs.start(i) + times * (runs.end(i) - runs.start(i)));
    }
    return slow.build();
  }
}
