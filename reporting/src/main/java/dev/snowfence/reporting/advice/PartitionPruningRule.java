package dev.snowfence.reporting.advice;

import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.usage.Medians;
import dev.snowfence.reporting.advice.usage.RunProfile;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import java.util.List;
import java.util.Optional;

/** An incremental model whose runs read nearly every partition of their tables. */
final class PartitionPruningRule {
  private static final int LATEST_RUNS = 5;
  private static final long LEAST_PARTITIONS = 1_000;
  private static final long FLOOR = 5 * Credits.ONE;

  private PartitionPruningRule() {}

  static Optional<Advice> judge(List<RunProfile> builds, UsagePeriod period) {
    List<RunProfile> runs =
        builds.stream()
            .filter(run -> run.isIncremental() && run.partitionsTotal() >= LEAST_PARTITIONS)
            .toList();
    List<RunProfile> latest = Medians.latest(runs, LATEST_RUNS);
    if (latest.size() < LATEST_RUNS || !latest.stream().allMatch(run -> share(run) >= 90)) {
      return Optional.empty();
    }
    RunProfile last = latest.get(latest.size() - 1);
    long monthly = period.perMonth(runs.size() * Medians.of(latest, RunProfile::nanocredits));
    if (!period.isRecent(last.end()) || monthly < FLOOR) {
      return Optional.empty();
    }
    List<RunProfile> pruned =
        Medians.latest(
            runs.stream().filter(run -> share(run) < 50 && run.size().equals(last.size())).toList(),
            LATEST_RUNS);
    Long saved =
        pruned.size() < LATEST_RUNS
            ? null
            : Math.max(
                0,
                monthly
                    - period.perMonth(runs.size() * Medians.of(pruned, RunProfile::nanocredits)));
    String evidence =
        "%s, its last %d incremental runs each scanned at least 90%% of about %d partitions, at %s credits a month. %s"
            .formatted(
                last.workload().where(),
                LATEST_RUNS,
                last.partitionsTotal(),
                Credits.rounded(monthly),
                saved == null
                    ? "The saving is unmeasured."
                    : "The saving is against its earlier runs, which pruned.");
    return Optional.of(
        new Advice(
            AdviceKind.FULL_SCAN,
            last.workload().name(),
            last.workload().warehouse().name(),
            Medians.of(latest, PartitionPruningRule::share) + "% scanned",
            pruned.size() < LATEST_RUNS
                ? "recent rows only"
                : Medians.of(pruned, PartitionPruningRule::share) + "% scanned",
            saved,
            evidence,
            change(last.workload().name())));
  }

  /** Snowfence sees no columns. dbt refuses to build the model until the variable names one. */
  private static Change change(String model) {
    String variable = model.replaceAll("\\W", "_") + "_time_column";
    return Change.of(
            Change.Format.DBT_MODEL,
            "{{ config(cluster_by=[var('%1$s')], incremental_predicates=['DBT_INTERNAL_DEST.' ~ var('%1$s') ~ ' >= DATEADD(day, -7, CURRENT_DATE)']) }}"
                .formatted(variable))
        .explained(
            "Under vars in dbt_project.yml, set %s to the model's time column. Let the 7 days reach back as far as rows can change, or a merge will insert them twice. Filter the sources under is_incremental() too."
                .formatted(variable));
  }

  private static long share(RunProfile run) {
    return 100 * run.partitionsScanned() / run.partitionsTotal();
  }
}
