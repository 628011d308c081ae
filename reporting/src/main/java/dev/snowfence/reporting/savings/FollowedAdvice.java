package dev.snowfence.reporting.savings;

import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.replay.AutoSuspendFit;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.text.Text;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Measures the changes that people made. Each day since a change is replayed as it was, and again
 * with the change undone. Both replays have that day's load, so a quiet week is no saving.
 *
 * <p>Changes are undone one on top of another, the newest first, so no credit is counted twice.
 * Replays wait out the auto-suspend, and so leave what early suspension saved to its own rows.
 */
public final class FollowedAdvice {
  /** After that, what would have happened otherwise is too much of a guess. */
  static final int COUNTED_DAYS = 30;

  /** A change counts in a period that begins up to 30 days later, and six weeks show it. */
  private static final int DAYS_READ_BEFORE = COUNTED_DAYS + 42;

  private static final long LEAST_NANOCREDITS_A_DAY = Credits.ONE / COUNTED_DAYS;

  /** Nanocredits without a change and with it. They count only if the meter bears them out. */
  private record Measured(LocalDate date, long without, long with, boolean explained) {}

  private record Tally(NoticedChange change, double idleShare, List<Measured> days) {}

  private FollowedAdvice() {}

  public static List<Saving> read(DatabaseSession session, SpendFilter filter) {
    List<Saving> savings = new ArrayList<>();
    for (StoredHourRange stored : StoredHourRange.read(session)) {
      String account = stored.account();
      if (filter.accepts(Dimension.ACCOUNT, account) && mayShowChange(stored)) {
        List<ReplayedDay> days =
            ReplayedDayReader.read(session, account, filter.firstMsLess(DAYS_READ_BEFORE));
        List<NoticedChange> changes = changes(days);
        changes.removeIf(change -> followsAnAction(session, account, change));
        measure(changes, days).stream()
            .filter(FollowedAdvice::matters)
            .forEach(tally -> saving(account, tally, filter).ifPresent(savings::add));
      }
    }
    return savings;
  }

  /** A change needs some days on either side. The last stored day is not replayed. */
  private static boolean mayShowChange(StoredHourRange stored) {
    return ChronoUnit.DAYS.between(UtcDays.of(stored.firstMs()), UtcDays.of(stored.lastMs()))
        >= LastingStep.LEAST_DAYS_BEFORE + LastingStep.LEAST_DAYS_AFTER;
  }

  /** In the order in which they are undone. */
  private static List<NoticedChange> changes(List<ReplayedDay> days) {
    List<WorkloadDays> workloads = WorkloadDays.of(days);
    List<NoticedChange> changes = new ArrayList<>(WorkloadChanges.moves(workloads));
    changes.addAll(WarehouseChanges.find(days));
    for (WorkloadDays workload : workloads) {
      changes.addAll(WorkloadChanges.prunings(workload));
      changes.addAll(WorkloadChanges.reschedulings(workload));
    }
    changes.addAll(FewerRuns.find(days, workloads));
    changes.sort(Comparator.comparing(NoticedChange::first).reversed());
    return changes;
  }

  /** A hold or a raised lag looks like followed advice, but belongs to its incident. */
  private static boolean followsAnAction(
      DatabaseSession session, String account, NoticedChange change) {
    return change.kind().isFewerRuns()
        && session.exists(
            Sql.of(
                    "SELECT 1 FROM actions WHERE outcome = 'DONE' AND statements <> '' AND account = ? AND at_ms >= ? AND at_ms < ? AND",
                    account,
                    UtcDays.start(change.first().minusDays(1)),
                    UtcDays.end(change.first()))
                .then(Sql.in("warehouse", change.warehouses())));
  }

  private static List<Tally> measure(List<NoticedChange> changes, List<ReplayedDay> days) {
    List<Tally> tallies =
        changes.stream()
            .map(change -> new Tally(change, idleShare(change), new ArrayList<>()))
            .toList();
    for (ReplayedDay real : days) {
      ReplayedDay day = real;
      for (Tally tally : tallies) {
        NoticedChange change = tally.change;
        long age = ChronoUnit.DAYS.between(change.first(), real.date());
        Optional<ReplayedDay> undone =
            age >= 0 && age < COUNTED_DAYS ? change.undo().apply(day) : Optional.empty();
        if (undone.isPresent()) {
          ReplayedDay.Cost with = day.cost(change.warehouses());
          ReplayedDay.Cost without = undone.get().cost(change.warehouses());
          long idleSaved = without.idle() - with.idle();
          tally.days.add(
              new Measured(
                  real.date(),
                  without.busy()
                      + with.idle()
                      + Math.min(idleSaved, Math.round(idleSaved * tally.idleShare)),
                  with.total(),
                  change.warehouses().stream().allMatch(real::explains)));
          day = undone.get();
        }
      }
    }
    return tallies;
  }

  /**
   * How much of the replay's idle time beyond a minute was really billed before. Someone may have
   * been suspending the warehouse by hand.
   */
  private static double idleShare(NoticedChange change) {
    String warehouse = change.warehouses().get(0);
    long replayed = 0;
    long billed = 0;
    for (ReplayedDay day : change.before()) {
      DailyBilling terms = day.billing().get(warehouse);
      if (terms != null && terms.autoSuspend() > AutoSuspendFit.SHORT_SECONDS) {
        long prompt =
            day.withBilling(warehouse, terms.withAutoSuspend(AutoSuspendFit.SHORT_SECONDS))
                .cost(List.of(warehouse))
                .total();
        replayed += day.cost(List.of(warehouse)).total() - prompt;
        billed += day.meter().getOrDefault(warehouse, 0L) - prompt;
      }
    }
    return replayed == 0 ? 1 : Math.max(0, Math.min(1, (double) billed / replayed));
  }

  private static boolean matters(Tally tally) {
    long saved = tally.days.stream().mapToLong(day -> day.without - day.with).sum();
    return Math.abs(saved) > LEAST_NANOCREDITS_A_DAY * tally.days.size();
  }

  private static Optional<Saving> saving(String account, Tally tally, SpendFilter filter) {
    NoticedChange change = tally.change;
    List<Measured> asked =
        tally.days.stream().filter(day -> filter.covers(UtcDays.start(day.date))).toList();
    if (asked.isEmpty()) {
      return Optional.empty();
    }
    List<Measured> counted = asked.stream().filter(Measured::explained).toList();
    long without = counted.stream().mapToLong(Measured::without).sum();
    long with = counted.stream().mapToLong(Measured::with).sum();
    List<String> basis = new ArrayList<>(List.of(change.description()));
    if (counted.isEmpty()) {
      basis.add("No figure: the replay does not agree with the meter.");
    } else {
      basis.add(
          "Over %s, that is %s credits as it is, and %s as it was.%s"
              .formatted(
                  Text.count(counted.size(), "day"),
                  Credits.rounded(with),
                  Credits.rounded(without),
                  with > without ? " The change made things worse." : ""));
      if (counted.size() < asked.size()) {
        basis.add(
            "Left out: %s on which the replay does not agree with the meter."
                .formatted(Text.count(asked.size() - counted.size(), "day")));
      }
      if (tally.idleShare < 1 - AutoSuspendFit.MOST_MISS) {
        basis.add(
            "Only %d%% of the idle time saved is counted, as the meter showed no more of it before."
                .formatted(Math.round(100 * tally.idleShare)));
      }
    }
    return Optional.of(
        new Saving(
            account,
            change.warehouses().get(0),
            ServiceNames.WAREHOUSES,
            change.kind(),
            change.subject(),
            UtcDays.midnight(change.first()),
            counted.isEmpty() ? null : without - with,
            String.join(" ", basis)));
  }
}
