package dev.snowfence.reporting.advice;

import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.NEVER;
import static dev.snowfence.reporting.advice.replay.AutoSuspendFit.SHORT_SECONDS;
import static dev.snowfence.reporting.filter.UtcDays.MINUTE_MS;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.advice.replay.Schedule;
import dev.snowfence.reporting.advice.replay.WarehouseReplay;
import dev.snowfence.reporting.advice.usage.AccountUsage;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.CausedSpend;
import dev.snowfence.reporting.advice.usage.ComputeSize;
import dev.snowfence.reporting.advice.usage.QueryInitiator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Health checks, pollers and quick schedules that keep a warehouse awake. A warehouse's pollers are
 * judged together, since each would keep it awake without the others.
 */
final class KeepAwakeRule {
  private static final long SLOWEST_PACE_MS = 33 * MINUTE_MS;

  /** A longer run is mostly work, and not the idle minute that follows it. */
  private static final long LONGEST_RUN_MS = MINUTE_MS;

  private static final long LONGEST_MOVABLE_RUN_MS = 2_000;
  private static final double LEAST_SHARE = 0.1;
  private static final ComputeSize SMALLEST = new ComputeSize("X-Small", Credits.ONE);

  private final WarehouseReplay replay;
  private final AccountUsage account;
  private final WorkloadMoves moves;
  private final List<Schedule> pollers;
  private final boolean neverSuspends;

  KeepAwakeRule(WarehouseReplay replay, AccountUsage account, WorkloadMoves moves) {
    this.replay = replay;
    this.account = account;
    this.moves = moves;
    neverSuspends = replay.autoSuspendSeconds() == NEVER;
    pollers =
        replay.schedules.stream()
            .filter(one -> one.paceMs() <= SLOWEST_PACE_MS && one.runMs() <= LONGEST_RUN_MS)
            .filter(one -> replay.period.perMonth(caused(one).total()) >= Credits.ONE)
            .toList();
  }

  List<Advice> judge() {
    if (pollers.isEmpty()) {
      return List.of();
    }
    long before = replay.monthlyCost(replay.work());
    BusySpans spaced = spaced(replay.work(), pollers);
    BusySpans left = without(replay.work(), pollers);
    long seconds = neverSuspends ? SHORT_SECONDS : replay.autoSuspendSeconds();
    long bySpacing = before - replay.monthlyCost(spaced, seconds);
    long byMoving = before - replay.monthlyCost(left, seconds) - costElsewhere(pollers);
    // Moving leaves the data as fresh as it was, which is worth a smaller saving.
    boolean moved = pollers.stream().allMatch(this::canMove) && 2 * byMoving >= bySpacing;
    long saved = moved ? byMoving : bySpacing;
    if (saved < Math.max(Credits.ONE, LEAST_SHARE * before)) {
      return List.of();
    }
    long[] shares =
        Credits.split(saved, pollers.stream().mapToLong(one -> caused(one).total()).toArray());
    List<Advice> advice = new ArrayList<>();
    for (int i = 0; i < shares.length; i++) {
      advice.add(advice(pollers.get(i), moved, shares[i]));
    }
    replay.setWork(moved ? left : spaced);
    replay.schedules.removeAll(pollers);
    if (moved) {
      pollers.forEach(poller -> replay.sources.remove(poller.source()));
    }
    if (neverSuspends) {
      replay.shortenAutoSuspend();
    }
    return advice;
  }

  private CausedSpend.Amounts caused(Schedule poller) {
    return account.causedBy(replay.usage, poller.source());
  }

  private boolean canMove(Schedule poller) {
    WorkloadKind kind = poller.source().kind();
    return replay.listRate() >= 2 * SMALLEST.nanocreditsPerHour()
        && poller.runMs() <= LONGEST_MOVABLE_RUN_MS
        && (kind == WorkloadKind.USER || kind == WorkloadKind.TAG);
  }

  private static BusySpans without(BusySpans work, List<Schedule> pollers) {
    return work.minus(all(pollers, poller -> poller.source().busy()));
  }

  private static BusySpans spaced(BusySpans work, List<Schedule> pollers) {
    return without(work, pollers).plus(all(pollers, Schedule::hourly));
  }

  private static BusySpans all(List<Schedule> pollers, Function<Schedule, BusySpans> spans) {
    return pollers.stream().map(spans).reduce(BusySpans::plus).orElseThrow();
  }

  /** At worst, a run takes as many times longer as the new warehouse is cheaper. */
  private long costElsewhere(List<Schedule> moved) {
    long times = replay.listRate() / SMALLEST.nanocreditsPerHour();
    BusySpans billed = replay.billed(all(moved, poller -> poller.slowed(times)), SHORT_SECONDS);
    return replay.period.monthlyCost(billed.millis(), SMALLEST.nanocreditsPerHour());
  }

  private Advice advice(Schedule poller, boolean moved, long saved) {
    List<Schedule> one = List.of(poller);
    long now = replay.monthlyCostAlone(work -> work);
    long seconds = neverSuspends ? SHORT_SECONDS : replay.present.seconds();
    long bySpacing = now - replay.monthlyCost(spaced(replay.usage.busy(), one), seconds);
    long byMoving =
        now - replay.monthlyCost(without(replay.usage.busy(), one), seconds) - costElsewhere(one);
    String evidence =
        "%s runs on %s every %s, for %s each time, and caused %s idle credits in %d days. With nothing else changed, running it hourly would save %s credits a month%s.%s"
            .formatted(
                poller.source().describe(),
                replay.usage.name(),
                AdviceText.time(poller.paceMs()),
                poller.runMs() < 1000 ? poller.runMs() + " ms" : AdviceText.time(poller.runMs()),
                Credits.rounded(caused(poller).idle()),
                replay.period.days(),
                Credits.rounded(bySpacing),
                canMove(poller) && byMoving > 0
                    ? ", and moving it to an X-Small " + Credits.rounded(byMoving)
                    : "",
                pollers.size() == 1
                    ? ""
                    : " The row's saving is its share among %d pollers, and needs all of them changed."
                        .formatted(pollers.size()));
    Change change = moved ? move(poller.source()) : AdviceText.cron(new Schedule.Cron(60, 0));
    return new Advice(
            AdviceKind.KEEPS_AWAKE,
            poller.source().name(),
            replay.usage.name(),
            "every " + AdviceText.time(poller.paceMs()),
            moved ? "on an X-Small" : "every hour",
            saved,
            evidence,
            neverSuspends ? change.after(AutoSuspendRule.change(replay.usage)) : change)
        .savingAlone(moved ? byMoving : bySpacing);
  }

  private Change move(QueryInitiator source) {
    String name = moves.newName(replay.usage, SMALLEST);
    Change change =
        source.kind() == WorkloadKind.USER && account.usesOnly(source.name(), replay.usage)
            ? Change.sql(AdviceText.defaultWarehouse(source.name(), name))
                .explained("If its connection names a warehouse, change that too.")
            : WorkloadMoves.inSession(name);
    return WorkloadMoves.afterCreating(change, name, SMALLEST, source.roles);
  }
}
