package dev.snowfence.core.detection;

import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.WorkloadRun;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.state.Episode;
import dev.snowfence.state.RunPart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;

/** A run, finished or not, is compared with the dearest run of each earlier day. */
public final class RunCostRule {
  private static final double DAY_MILLIS = EpochHours.A_DAY * EpochHours.MILLIS;

  private RunCostRule() {}

  static Optional<Anomaly> judge(SeriesPast past, DetectionThreshold threshold) {
    SeriesTimeline timeline = past.timeline();
    return timeline.latestRuns().stream()
        .filter(run -> run.credits() > threshold.floor())
        .max(Comparator.comparingLong(WorkloadRun::credits))
        .flatMap(
            run ->
                baseline(past, run.from(), timeline.isEstimated())
                    .filter(baseline -> run.credits() > baseline.limit(threshold))
                    .filter(baseline -> !isSeveralRuns(timeline, run, baseline))
                    .map(baseline -> anomaly(timeline, run, baseline, threshold)));
  }

  /** A week ago, its hours held more than one run's spend. The rules for sums judge it. */
  private static boolean isSeveralRuns(
      SeriesTimeline timeline, WorkloadRun run, Baseline baseline) {
    int hours = (int) (run.lastHour() - EpochHours.of(run.from())) + 1;
    return run.mayBeSeveral()
        && timeline.comparable().over(hours, run.lastHour() - EpochHours.A_WEEK)
            > baseline.usual() * Baseline.LEAST_MULTIPLE;
  }

  /** What a run usually costs, and the latest run of about that cost, to set evidence against. */
  public record UsualRun(long credits, WorkloadRun example) {}

  public static Optional<UsualRun> usualRun(SeriesTimeline timeline, long before) {
    List<WorkloadRun> runs = timeline.runs();
    return Baseline.of(byDay(runs, before, false))
        .map(Baseline::typical)
        .flatMap(
            typical ->
                dearestByDay(runs, before).values().stream()
                    .filter(run -> Math.abs(run.credits() - typical) <= typical / 3)
                    .max(Comparator.comparingLong(WorkloadRun::from))
                    .map(run -> new UsualRun(typical, run)));
  }

  static Optional<Baseline> baseline(SeriesPast past, long start, boolean withEstimate) {
    return Baseline.of(
        byDay(past.timeline().runs(), start, withEstimate), () -> past.older().peaks());
  }

  /** Whether the days before its last hour had runs of much the same cost. */
  static boolean isSteady(SeriesTimeline timeline) {
    return Baseline.isSteady(byDay(timeline.runs(), timeline.latest().getFromMs(), false));
  }

  private static IntToLongFunction byDay(List<WorkloadRun> runs, long start, boolean withEstimate) {
    Map<Integer, WorkloadRun> dearest = dearestByDay(runs, start);
    return daysAgo -> {
      WorkloadRun run = dearest.get(daysAgo);
      return run == null ? Baseline.NO_SAMPLE : run.comparable(withEstimate);
    };
  }

  /** Days are counted back from the start and rounded, so a late start keeps its weekday. */
  private static Map<Integer, WorkloadRun> dearestByDay(List<WorkloadRun> runs, long start) {
    Map<Integer, WorkloadRun> dearest = new HashMap<>();
    for (WorkloadRun run : runs) {
      int daysAgo = (int) Math.round((start - run.from()) / DAY_MILLIS);
      if (daysAgo >= 1) {
        dearest.merge(daysAgo, run, (a, b) -> a.credits() >= b.credits() ? a : b);
      }
    }
    return dearest;
  }

  /** A run's first credits are the expected ones, and its excess comes after them. */
  private static Anomaly anomaly(
      SeriesTimeline timeline, WorkloadRun run, Baseline baseline, DetectionThreshold threshold) {
    Map<Long, Long> byHour = new TreeMap<>();
    for (RunPart part : run.parts()) {
      byHour.merge(EpochHours.of(part.getFromMs()), part.getNanocredits(), Long::sum);
    }
    List<Episode> episodes = new ArrayList<>();
    long left = baseline.typical();
    for (Map.Entry<Long, Long> hour : byHour.entrySet()) {
      long expected = Math.min(left, hour.getValue());
      episodes.add(new Episode(hour.getKey(), timeline.series(), hour.getValue(), expected));
      left -= expected;
    }
    return new Anomaly(
        IncidentKind.DEARER_RUN,
        timeline.series(),
        run.from(),
        episodes,
        new AnomalyMeasure(
            AnomalyMeasure.ONE_RUN, run.credits(), baseline.limit(threshold), baseline));
  }
}
