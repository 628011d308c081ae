package dev.snowfence.reporting.advice;

import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;

import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.usage.ComputeSize;
import dev.snowfence.reporting.advice.usage.Medians;
import dev.snowfence.reporting.advice.usage.RunProfile;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseWorkload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A workload that keeps running out of memory and local disk on its present size. */
final class SpillRule {
  private static final int LEAST_DAYS = 3;
  private static final long FLOOR = 5 * Credits.ONE;

  private SpillRule() {}

  static Optional<Advice> judge(
      List<RunProfile> statements, UsagePeriod period, WorkloadMoves moves) {
    Comparator<RunProfile> byTime = Comparator.comparingLong(RunProfile::end);
    Optional<RunProfile> latest =
        statements.stream().filter(RunProfile::spillsRemotely).max(byTime);
    if (latest.isEmpty() || !period.isRecent(latest.get().end())) {
      return Optional.empty();
    }
    RunProfile last = latest.get();
    int size = WarehouseRates.SIZES.indexOf(last.size());
    List<RunProfile> spills =
        statements.stream()
            .filter(run -> run.spillsRemotely() && run.size().equals(last.size()))
            .toList();
    long days = days(spills);
    long monthly = period.perMonth(spills.stream().mapToLong(RunProfile::nanocredits).sum());
    boolean hasMoved =
        WarehouseRates.SIZES.indexOf(statements.stream().max(byTime).orElseThrow().size()) > size;
    if (days < LEAST_DAYS
        || monthly < FLOOR
        || hasMoved
        || size < 0
        || size + 1 == WarehouseRates.SIZES.size()) {
      return Optional.empty();
    }
    WarehouseWorkload workload = last.workload();
    String larger = WarehouseRates.SIZES.get(size + 1);
    WorkloadMoves.Runs runs = toMove(statements, spills);
    String evidence =
        "Unmeasured: a trial. %s, %d statements spilled to remote storage, on %d of %d days. They usually took %s, and cost %s credits a month.%s"
            .formatted(
                workload.where(),
                spills.size(),
                days,
                Math.max(days, period.days()),
                AdviceText.time(Medians.of(spills, RunProfile::executionMs)),
                Credits.rounded(monthly),
                runs == WorkloadMoves.Runs.MARKED ? " Its other runs need no more." : "");
    return Optional.of(
        new Advice(
            AdviceKind.REMOTE_SPILL,
            workload.name(),
            workload.warehouse().name(),
            last.size(),
            larger,
            null,
            evidence,
            moves.to(workload, ComputeSize.of(last).resized(1), runs)));
  }

  private static WorkloadMoves.Runs toMove(List<RunProfile> statements, List<RunProfile> spills) {
    if (spills.stream().allMatch(run -> Boolean.TRUE.equals(run.fullRefresh()))) {
      return WorkloadMoves.Runs.FULL_REFRESHES;
    }
    return 2 * days(spills) < days(statements) ? WorkloadMoves.Runs.MARKED : WorkloadMoves.Runs.ALL;
  }

  private static long days(List<RunProfile> runs) {
    return runs.stream().map(run -> run.end() / DAY_MS).distinct().count();
  }
}
