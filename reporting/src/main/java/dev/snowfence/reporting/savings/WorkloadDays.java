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

  /** Queries with no label are no one workload, and are left out. */
  static List<WorkloadDays> of(List<ReplayedDay> days) {
    Map<DailyWork.Workload, WorkloadDays> all = new LinkedHashMap<>();
    for (ReplayedDay day : days) {
      for (DailyWork one : day.work()) {
        WorkloadDays known =
            all.computeIfAbsent(
                one.workload(), key -> new WorkloadDays(key, new ArrayList<>(), new HashMap<>()));
        if (!known.work.containsKey(day.date())) {
          known.days.add(day);
        }
        known.work.computeIfAbsent(day.date(), unused -> new ArrayList<>()).add(one);
      }
    }
    return all.values().stream().filter(one -> !one.workload.id().isEmpty()).toList();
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
