package dev.snowfence.reporting.advice;

import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.NEVER;

import com.google.common.math.LongMath;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.advice.replay.WarehouseReplay;
import dev.snowfence.reporting.advice.usage.AccountUsage;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.QueryInitiator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Two warehouses that are each mostly idle, and are up at the same times. */
final class MergeRule {
  private static final long FLOOR = 5 * Credits.ONE;
  private static final double LEAST_SHARE = 0.1;

  /** Beyond this share of the queries' own time, the merged warehouse would need a remedy. */
  private static final double MOST_WAIT = 0.1;

  private record Candidate(WarehouseReplay replay, BusySpans billed, long billedMs, long busyMs) {
    static Candidate of(WarehouseReplay replay) {
      BusySpans billed = replay.billed(replay.work(), replay.autoSuspendSeconds());
      return new Candidate(replay, billed, billed.millis(), replay.work().joined(0).millis());
    }

    long cost() {
      return replay.monthlyCost(billedMs);
    }
  }

  /** The estimate takes no queueing into account, and is cheap enough for every pair. */
  private record Pair(Candidate from, Candidate to, long estimate) {
    static Pair of(Candidate from, Candidate to) {
      long addedMs = from.billedMs - from.billed.overlapMs(to.billed);
      return new Pair(from, to, from.cost() - to.replay.monthlyCost(addedMs));
    }

    boolean isWorth(long saved) {
      return saved >= Math.max(FLOOR, LEAST_SHARE * (from.cost() + to.cost()));
    }
  }

  private MergeRule() {}

  /** A warehouse is in one pair at most, the one that saves most. */
  static List<Advice> judge(List<WarehouseReplay> replays, AccountUsage account) {
    List<Candidate> idle =
        replays.stream()
            .filter(one -> one.usage.mostClusters == 1 && one.autoSuspendSeconds() != NEVER)
            .filter(one -> one.usage.sources().stream().noneMatch(QueryInitiator::isSnowfence))
            .map(Candidate::of)
            .filter(one -> 2 * one.busyMs < one.billedMs && one.cost() >= FLOOR)
            .toList();
    List<Pair> pairs =
        idle.stream()
            .flatMap(
                from -> idle.stream().filter(to -> fits(from, to)).map(to -> Pair.of(from, to)))
            .filter(pair -> pair.isWorth(pair.estimate))
            .sorted(
                Comparator.comparingLong((Pair pair) -> -pair.estimate / Credits.ONE)
                    .thenComparingLong(pair -> pair.from.billedMs))
            .toList();
    Set<WarehouseReplay> paired = new HashSet<>();
    List<Advice> advice = new ArrayList<>();
    for (Pair pair : pairs) {
      if (!paired.contains(pair.from.replay) && !paired.contains(pair.to.replay)) {
        merge(pair, account)
            .ifPresent(
                one -> {
                  advice.add(one);
                  paired.addAll(List.of(pair.from.replay, pair.to.replay));
                });
      }
    }
    return advice;
  }

  /** Each size doubles the price, so any other ratio is another generation or type. */
  private static boolean fits(Candidate from, Candidate to) {
    long small = from.replay.listRate();
    long large = to.replay.listRate();
    return !from.equals(to) && large % small == 0 && LongMath.isPowerOfTwo(large / small);
  }

  private static Optional<Advice> merge(Pair pair, AccountUsage account) {
    WarehouseReplay from = pair.from.replay;
    WarehouseReplay to = pair.to.replay;
    BusySpans both = to.work().plus(from.work());
    BusySpans.Queued merged = to.queue(both);
    BusySpans.Queued source = from.queue(from.work());
    BusySpans.Queued target = to.queue(to.work());
    long addedWaitMs = merged.waitMs() - source.waitMs() - target.waitMs();
    long saved =
        from.monthlyCost(source.spans())
            + to.monthlyCost(target.spans())
            - to.monthlyCost(merged.spans());
    if (!pair.isWorth(saved) || addedWaitMs > MOST_WAIT * both.millis()) {
      return Optional.empty();
    }
    long alone =
        from.monthlyCostAlone(work -> from.queue(work).spans())
            + to.monthlyCostAlone(work -> to.queue(work).spans())
            - to.monthlyCostAlone(work -> to.queue(work.plus(from.usage.busy())).spans());
    String evidence =
        "After the other advice, %s is idle for %s of its billed time and %s for %s. They are up together for %s in %d days. %s"
            .formatted(
                from.usage.name(),
                AdviceText.percent(pair.from.billedMs - pair.from.busyMs, pair.from.billedMs),
                to.usage.name(),
                AdviceText.percent(pair.to.billedMs - pair.to.busyMs, pair.to.billedMs),
                AdviceText.time(pair.from.billed.overlapMs(pair.to.billed)),
                to.period.days(),
                AdviceText.queueing(addedWaitMs, to.period));
    to.setWork(both);
    from.setWork(BusySpans.NONE);
    return Optional.of(
        new Advice(
                AdviceKind.MERGE_WAREHOUSES,
                from.usage.name(),
                from.usage.name(),
                "on its own",
                "on " + to.usage.name(),
                saved,
                evidence,
                change(from, to.usage.name(), account))
            .savingAlone(alone));
  }

  /**
   * The warehouse is not dropped: a client that was missed then costs credits, and does not fail.
   */
  private static Change change(WarehouseReplay from, String to, AccountUsage account) {
    Set<String> roles = new TreeSet<>();
    Set<String> users = new TreeSet<>();
    for (QueryInitiator source : from.sources) {
      roles.addAll(source.roles);
      if (source.kind() != WorkloadKind.DYNAMIC_TABLE && !source.isSnowflakeTask()) {
        users.addAll(source.users);
      }
    }
    StringBuilder sql = new StringBuilder(WorkloadMoves.grants(to, roles));
    users.stream()
        .filter(user -> account.usesOnly(user, from.usage))
        .forEach(user -> sql.append(' ').append(AdviceText.defaultWarehouse(user, to)));
    for (String table : from.usage.refreshes.keySet()) {
      sql.append(' ').append(AdviceText.alterTable(table, "WAREHOUSE", Identifiers.quote(to)));
    }
    return Change.sql(sql.isEmpty() ? WorkloadMoves.inSession(to).text() : sql.toString().strip())
        .explained(
            "Connections, dbt profiles and tasks that name %s must name %s instead. Once nothing uses it, it costs nothing."
                .formatted(from.usage.name(), to));
  }
}
