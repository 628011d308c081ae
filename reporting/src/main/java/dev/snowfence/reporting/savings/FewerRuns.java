package dev.snowfence.reporting.savings;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.advice.usage.Medians;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Notices that scheduled work runs less often, or no longer. */
final class FewerRuns {
  private static final int WEEK = LastingStep.WEEK;

  /** A day has fewer runs with this share of the earlier ones, or less. */
  private static final double FEWER = 0.6;

  /** Scheduled work keeps this close to its usual number of queries. */
  private static final double STEADY = 0.25;

  /**
   * Work that ends sooner was probably meant to, like a backfill or the builds of a pull request.
   */
  private static final int ESTABLISHED_DAYS = 28;

  /** A fall must hold on most of this many days, or it was an outage. */
  private static final int TRIAL_DAYS = 14;

  private static final double MOST_DAYS = 0.8;
  private static final int HOURLY = 24;

  /** The week from {@code reference} is what the workload would have gone on doing. */
  private record Fall(WorkloadDays workload, LocalDate reference, LocalDate first) {
    LocalDate sameWeekday(LocalDate date) {
      return reference.plusDays(ChronoUnit.DAYS.between(reference, date) % WEEK);
    }

    boolean wasDue(LocalDate date) {
      return workload.queries(sameWeekday(date)) > 0;
    }

    boolean holds(LocalDate date) {
      return wasDue(date) && workload.queries(date) <= FEWER * workload.queries(sameWeekday(date));
    }

    List<DailyWork> week(LocalDate from) {
      return from.datesUntil(from.plusDays(WEEK))
          .flatMap(date -> workload.on(date).stream())
          .toList();
    }
  }

  private record Together(SavingKind kind, String warehouse, LocalDate first) {}

  private final NavigableMap<LocalDate, ReplayedDay> days = new TreeMap<>();
  private final ListMultimap<LocalDate, WorkloadDays> begun = ArrayListMultimap.create();

  private FewerRuns(List<ReplayedDay> all, List<WorkloadDays> workloads) {
    all.forEach(day -> days.put(day.date(), day));
    workloads.stream()
        .filter(one -> one.days().size() >= LastingStep.LEAST_DAYS_AFTER)
        .forEach(one -> begun.put(one.firstDay(), one));
  }

  static List<NoticedChange> find(List<ReplayedDay> days, List<WorkloadDays> workloads) {
    FewerRuns finder = new FewerRuns(days, workloads);
    Map<Together, List<Fall>> groups = new LinkedHashMap<>();
    for (WorkloadDays workload : workloads) {
      for (Fall fall : finder.falls(workload)) {
        Together key =
            new Together(kind(fall), fall.week(fall.reference).get(0).warehouse(), fall.first);
        groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(fall);
      }
    }
    return groups.entrySet().stream()
        .map(group -> finder.change(group.getKey(), group.getValue()))
        .toList();
  }

  private List<Fall> falls(WorkloadDays workload) {
    List<Fall> falls = new ArrayList<>();
    if (workload.days().size() < LastingStep.LEAST_DAYS_BEFORE) {
      return falls;
    }
    for (LocalDate first : days.tailMap(workload.firstDay().plusDays(WEEK)).keySet()) {
      if (falls.isEmpty() || first.isAfter(falls.get(falls.size() - 1).first.plusDays(WEEK))) {
        // The day before may be the one on which it changed.
        Stream.of(first.minusDays(WEEK), first.minusDays(WEEK + 1))
            .map(reference -> new Fall(workload, reference, first))
            .filter(
                fall ->
                    fall.holds(first)
                        && wasSteady(fall)
                        && wasEstablished(fall)
                        && lasts(fall)
                        && !isReplaced(fall))
            .max(Comparator.comparingLong(fall -> Arrays.stream(referenceQueries(fall)).sum()))
            .ifPresent(falls::add);
      }
    }
    return falls;
  }

  private static long[] referenceQueries(Fall fall) {
    return fall.reference
        .datesUntil(fall.reference.plusDays(WEEK))
        .mapToLong(fall.workload::queries)
        .filter(queries -> queries > 0)
        .toArray();
  }

  private static boolean wasSteady(Fall fall) {
    long[] queries = referenceQueries(fall);
    long usual = Medians.of(Arrays.stream(queries));
    return queries.length >= LastingStep.LEAST_DAYS_BEFORE
        && Arrays.stream(queries).allMatch(count -> Math.abs(count - usual) <= STEADY * usual)
        // A person's steady week may end in a holiday.
        && (fall.workload.workload().kind() != WorkloadKind.USER || isRoundTheClock(fall));
  }

  /** It ran on two days in three, as far back as the history goes. Weekdays are enough. */
  private boolean wasEstablished(Fall fall) {
    Set<LocalDate> earlier =
        days.subMap(fall.first.minusDays(ESTABLISHED_DAYS), fall.first).keySet();
    return 3 * earlier.stream().filter(date -> fall.workload.queries(date) > 0).count()
        >= 2L * earlier.size();
  }

  private static boolean isRoundTheClock(Fall fall) {
    return Arrays.stream(referenceQueries(fall)).filter(count -> count >= HOURLY).count() == WEEK;
  }

  private boolean lasts(Fall fall) {
    Set<LocalDate> since = days.subMap(fall.first, fall.first.plusDays(TRIAL_DAYS)).keySet();
    return since.size() >= (isRoundTheClock(fall) ? LastingStep.LEAST_DAYS_AFTER : WEEK)
        && since.stream().filter(fall::holds).count()
            >= MOST_DAYS * since.stream().filter(fall::wasDue).count();
  }

  /** Work that began at the same time may be the same work under another name. */
  private boolean isReplaced(Fall fall) {
    List<DailyWork> lost = fall.week(fall.reference);
    List<DailyWork> gained =
        fall.first
            .minusDays(2)
            .datesUntil(fall.first.plusDays(2))
            .flatMap(date -> begun.get(date).stream())
            .flatMap(one -> one.on(one.days().stream().limit(WEEK).toList()).stream())
            .toList();
    return 4 * sum(gained, DailyWork::executionMs) >= sum(lost, DailyWork::executionMs);
  }

  private static long sum(List<DailyWork> work, ToLongFunction<DailyWork> amount) {
    return work.stream().mapToLong(amount).sum();
  }

  private static SavingKind kind(Fall fall) {
    if (fall.week(fall.first.plusDays(1)).isEmpty()) {
      return SavingKind.RETIRED;
    }
    return fall.workload.workload().kind() == WorkloadKind.DYNAMIC_TABLE
        ? SavingKind.TARGET_LAG
        : SavingKind.SPACED;
  }

  private NoticedChange change(Together key, List<Fall> falls) {
    LocalDate reference = falls.get(0).reference;
    Set<String> warehouses = new LinkedHashSet<>();
    for (Fall fall : falls) {
      fall.week(fall.reference).forEach(work -> warehouses.add(work.warehouse()));
      fall.week(fall.first).forEach(work -> warehouses.add(work.warehouse()));
    }
    List<ReplayedDay> before =
        List.copyOf(days.subMap(reference, reference.plusDays(WEEK)).values());
    List<ReplayedDay> after =
        List.copyOf(days.subMap(key.first.plusDays(1), key.first.plusDays(WEEK + 1)).values());
    return new NoticedChange(
        key.kind,
        WorkloadDays.name(falls.stream().map(Fall::workload).toList()),
        List.copyOf(warehouses),
        key.first,
        before,
        "Its queries went from %d a day to %d. %s is replayed with the queries that ran since, and again with these as they ran in the week before."
            .formatted(queriesADay(falls, before), queriesADay(falls, after), key.warehouse),
        day -> undo(day, falls, warehouses));
  }

  private static long queriesADay(List<Fall> falls, List<ReplayedDay> some) {
    long queries =
        falls.stream().mapToLong(fall -> sum(fall.workload.on(some), DailyWork::queries)).sum();
    return Math.round((double) queries / Math.max(1, some.size()));
  }

  /** Work that has gone to a further warehouse cannot be compared on these. */
  private static Optional<ReplayedDay> undo(
      ReplayedDay day, List<Fall> falls, Set<String> warehouses) {
    List<DailyWork> work = new ArrayList<>(day.work());
    boolean holds = false;
    for (Fall fall : falls) {
      if (fall.holds(day.date())
          && work.stream()
              .filter(fall.workload::has)
              .allMatch(one -> warehouses.contains(one.warehouse()))) {
        work.removeIf(fall.workload::has);
        work.addAll(fall.workload.on(fall.sameWeekday(day.date())));
        holds = true;
      }
    }
    return holds ? Optional.of(day.withWork(work)) : Optional.empty();
  }
}
