package dev.snowfence.reporting.savings;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One workload's work, on each day that it had any. */
record WorkloadDays(
    DailyWork.Workload workload, List<ReplayedDay> days, Map<LocalDate, List<DailyWork>> work) {

  /** Leaves out queries with no label, which are no one workload, and work too brief to change. */
  static List<WorkloadDays> of(List<ReplayedDay> days) {
    Map<String, Integer> counts = new HashMap<>();
    days.forEach(
        day -> day.work().forEach(one -> counts.merge(one.workload().id(), 1, Integer::sum)));
    counts.remove("");
    Map<DailyWork.Workload, WorkloadDays> all = new LinkedHashMap<>();
    for (ReplayedDay day : days) {
      for (DailyWork one : day.work()) {
        if (counts.getOrDefault(one.workload().id(), 0) < LastingStep.LEAST_DAYS_AFTER) {
          continue;
        }
        WorkloadDays known =
            all.computeIfAbsent(
                one.workload(), key -> new WorkloadDays(key, new ArrayList<>(), new HashMap<>()));
        if (!known.work.containsKey(day.date())) {
          known.days.add(day);
        }
        known.work.computeIfAbsent(day.date(), unused -> new ArrayList<>()).add(one);
      }
    }
    return List.copyOf(all.values());
  }

  LocalDate firstDay() {
    return days.get(0).date();
  }

  List<DailyWork> on(LocalDate date) {
    return work.getOrDefault(date, List.of());
  }

  List<DailyWork> on(List<ReplayedDay> some) {
    return some.stream().flatMap(day -> on(day.date()).stream()).toList();
  }

  long queries(LocalDate date) {
    return on(date).stream().mapToLong(DailyWork::queries).sum();
  }

  /** Empty for a day on which it used several warehouses. */
  Optional<DailyWork> only(ReplayedDay day) {
    return Optional.of(on(day.date())).filter(all -> all.size() == 1).map(all -> all.get(0));
  }

  boolean has(DailyWork one) {
    return one.workload().equals(workload);
  }

  /** Such as "orders and 2 more". */
  static String name(List<WorkloadDays> some) {
    return some.get(0).workload.name()
        + (some.size() == 1 ? "" : " and %d more".formatted(some.size() - 1));
  }
}
