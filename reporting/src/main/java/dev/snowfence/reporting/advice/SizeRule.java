package dev.snowfence.reporting.advice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.usage.ComputeSize;
import dev.snowfence.reporting.advice.usage.Medians;
import dev.snowfence.reporting.advice.usage.RunProfile;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseWorkload;
import dev.snowfence.text.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A size is worth its price when it cuts a model's run time by 40% against the next smaller one.
 */
final class SizeRule {
  private static final int LEAST_RUNS = 3;
  private static final int LATEST_RUNS = 30;
  private static final long LEAST_MS = 60_000;
  private static final long MILLICREDIT = Credits.ONE / 1000;
  private static final long TRIAL_FLOOR = 10 * Credits.ONE;

  /** An X-Small has 8 threads, and each size twice the last. A thread scans whole partitions. */
  private static final long THREADS = 8;

  private final RunProfile last;
  private final int current;
  private final NavigableMap<Integer, List<RunProfile>> bySize = new TreeMap<>();
  private final long monthly;
  private final WorkloadMoves moves;
  private final boolean onFullRefresh;

  private SizeRule(
      List<RunProfile> like, boolean onFullRefresh, UsagePeriod period, WorkloadMoves moves) {
    this.onFullRefresh = onFullRefresh;
    this.moves = moves;
    last = like.get(like.size() - 1);
    current = WarehouseRates.SIZES.indexOf(last.size());
    like.stream()
        .collect(groupingBy(run -> WarehouseRates.SIZES.indexOf(run.size())))
        .forEach((size, runs) -> bySize.put(size, Medians.latest(runs, LATEST_RUNS)));
    monthly = period.perMonth(like.size() * Medians.of(on(current), RunProfile::nanocredits));
  }

  /** Judges the kind of run that costs more: the incremental ones, or the full builds. */
  static Optional<Advice> judge(List<RunProfile> builds, UsagePeriod period, WorkloadMoves moves) {
    Map<Boolean, List<RunProfile>> kinds =
        builds.stream()
            .filter(run -> WarehouseRates.SIZES.contains(run.size()))
            .collect(groupingBy(RunProfile::isIncremental));
    return kinds.values().stream()
        .filter(like -> period.isRecent(like.get(like.size() - 1).end()))
        .map(
            like ->
                new SizeRule(like, kinds.size() > 1 && !like.get(0).isIncremental(), period, moves))
        .max(Comparator.comparingLong(rule -> rule.monthly))
        .filter(rule -> rule.on(rule.current).size() >= LEAST_RUNS && rule.monthly >= Credits.ONE)
        .flatMap(rule -> rule.bySize.size() == 1 ? rule.trial() : rule.measured());
  }

  private List<RunProfile> on(int size) {
    return requireNonNull(bySize.get(size));
  }

  private long time(int size) {
    return Math.max(1, Medians.of(on(size), RunProfile::executionMs));
  }

  /** What it last ran on at that size, or else the present kind of warehouse. */
  private ComputeSize compute(int size) {
    List<RunProfile> runs = bySize.get(size);
    return runs == null
        ? ComputeSize.of(last).resized(size - current)
        : ComputeSize.of(runs.get(runs.size() - 1));
  }

  /** In proportion to a run's credits, if it had the warehouse to itself. */
  private long cost(int size) {
    return time(size) * Math.max(1, compute(size).nanocreditsPerHour() / MILLICREDIT);
  }

  /** Each step between the two may cost a fifth more: 3/5 of the time, at twice the price. */
  private boolean isWorth(int larger, int smaller) {
    BigDecimal allowed =
        new BigDecimal("1.2").pow(larger - smaller).multiply(BigDecimal.valueOf(cost(smaller)));
    return BigDecimal.valueOf(cost(larger)).compareTo(allowed) <= 0;
  }

  private Optional<Advice> measured() {
    bySize.values().removeIf(runs -> runs.size() < LEAST_RUNS);
    int best = current;
    for (int smaller : bySize.headMap(current, false).descendingKeySet()) {
      if (isWorth(best, smaller)) {
        break;
      }
      best = smaller;
    }
    for (int larger : bySize.tailMap(current, false).keySet()) {
      if (best < current || !isWorth(larger, best)) {
        break;
      }
      best = larger;
    }
    if (best == current || Math.max(time(best), time(current)) < LEAST_MS) {
      return Optional.empty();
    }
    int small = Math.min(best, current);
    int large = Math.max(best, current);
    String evidence =
        "%s, its %s take %s on %s (median of %d) and %s on %s (median of %d). That is %s of the time for %s times the price, and each doubling is worth it at 60%% or less."
            .formatted(
                last.workload().where(),
                kind(),
                AdviceText.time(time(small)),
                WarehouseRates.SIZES.get(small),
                on(small).size(),
                AdviceText.time(time(large)),
                WarehouseRates.SIZES.get(large),
                on(large).size(),
                AdviceText.percent(time(large), time(small)),
                priceRatio(large, small));
    long then = UsagePeriod.scaled(monthly, cost(best), cost(current));
    return Optional.of(advice(best, monthly - then, evidence));
  }

  private String priceRatio(int large, int small) {
    BigDecimal dearer = BigDecimal.valueOf(compute(large).nanocreditsPerHour());
    BigDecimal cheaper = BigDecimal.valueOf(Math.max(1, compute(small).nanocreditsPerHour()));
    return Text.plain(dearer.divide(cheaper, 2, RoundingMode.HALF_UP));
  }

  private Optional<Advice> trial() {
    List<RunProfile> runs = on(current);
    if (monthly < TRIAL_FLOOR || time(current) < LEAST_MS) {
      return Optional.empty();
    }
    String cost =
        "Unmeasured: a trial. %s, its %s take %s and %s credits a month. "
            .formatted(
                last.workload().where(),
                kind(),
                AdviceText.time(time(current)),
                Credits.rounded(monthly));
    long remote = runs.stream().filter(RunProfile::spillsRemotely).count();
    if (2 * remote >= runs.size() && current + 1 < WarehouseRates.SIZES.size()) {
      String why =
          "%d of the last %d spilled to remote storage, so twice the memory may halve the time or better.";
      return Optional.of(advice(current + 1, null, cost + why.formatted(remote, runs.size())));
    }
    long partitions = Medians.of(runs, RunProfile::partitionsScanned);
    boolean spills = runs.stream().anyMatch(run -> run.spillsLocally() || run.spillsRemotely());
    if (current > 0 && !spills && partitions > 0 && partitions <= THREADS << current) {
      String why =
          "They show no spill, and scan %d partitions, too few to keep this size busy. The next smaller one could save up to half.";
      return Optional.of(advice(current - 1, null, cost + why.formatted(partitions)));
    }
    return Optional.empty();
  }

  private String kind() {
    return last.isIncremental() ? "incremental runs" : "full builds";
  }

  private Advice advice(int proposed, @Nullable Long saved, String evidence) {
    WarehouseWorkload model = last.workload();
    String size = WarehouseRates.SIZES.get(proposed);
    return new Advice(
        AdviceKind.RIGHT_SIZE,
        model.name(),
        model.warehouse().name(),
        last.size(),
        size,
        saved,
        evidence,
        moves.to(
            model,
            compute(proposed),
            onFullRefresh ? WorkloadMoves.Runs.FULL_REFRESHES : WorkloadMoves.Runs.ALL));
  }
}
