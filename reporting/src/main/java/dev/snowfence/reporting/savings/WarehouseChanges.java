package dev.snowfence.reporting.savings;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.replay.AutoSuspendFit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Notices that a warehouse has another auto-suspend or size. */
record WarehouseChanges(String warehouse) {
  static List<NoticedChange> find(List<ReplayedDay> days) {
    Map<String, List<ReplayedDay>> measured = new TreeMap<>();
    for (ReplayedDay day : days) {
      day.work().stream()
          .map(DailyWork::warehouse)
          .distinct()
          .forEach(name -> measured.computeIfAbsent(name, unused -> new ArrayList<>()).add(day));
    }
    List<NoticedChange> changes = new ArrayList<>();
    measured.forEach(
        (name, used) -> {
          WarehouseChanges finder = new WarehouseChanges(name);
          LastingStep.find(used, finder::autoSuspend).stream()
              .filter(finder::isClear)
              .forEach(step -> changes.add(finder.autoSuspendChange(step)));
          LastingStep.find(used, day -> Optional.of(finder.billing(day).rate()))
              .forEach(step -> changes.add(finder.resize(step)));
        });
    return changes;
  }

  private DailyBilling billing(ReplayedDay day) {
    return requireNonNull(day.billing().get(warehouse));
  }

  private Optional<Long> autoSuspend(ReplayedDay day) {
    return Optional.of(billing(day))
        .filter(terms -> terms.shown() || terms.explained())
        .map(DailyBilling::autoSuspend);
  }

  /** Otherwise it may be the load that changed, and with it what the meter can tell. */
  private boolean isClear(LastingStep<Long> step) {
    return step.before().stream().noneMatch(day -> billing(day).fitting().contains(step.to()))
        && step.after().stream().noneMatch(day -> billing(day).fitting().contains(step.from()));
  }

  private NoticedChange autoSuspendChange(LastingStep<Long> step) {
    boolean shown =
        Stream.concat(step.before().stream(), step.after().stream())
            .allMatch(day -> billing(day).shown());
    return new NoticedChange(
        SavingKind.AUTO_SUSPEND,
        warehouse,
        List.of(warehouse),
        step.first(),
        step.before(),
        "Its auto-suspend went from %s to %s, %s. The queries that ran since are replayed under both."
            .formatted(
                AutoSuspendFit.words(step.from()),
                AutoSuspendFit.words(step.to()),
                shown ? "as SHOW WAREHOUSES showed" : "as inferred from the meter"),
        day ->
            Optional.of(billing(day))
                .filter(terms -> terms.fitting().contains(step.to()))
                .map(terms -> day.withBilling(warehouse, terms.withAutoSuspend(step.from()))));
  }

  private NoticedChange resize(LastingStep<Long> step) {
    DailyBilling old = billing(step.before().get(0));
    Map<DailyWork.Workload, List<DailyWork>> before = byWorkload(step.before());
    Map<DailyWork.Workload, Double> slowdowns = new HashMap<>();
    byWorkload(step.after())
        .forEach(
            (workload, after) ->
                DailyWork.slowdown(before.getOrDefault(workload, List.of()), after)
                    .ifPresent(factor -> slowdowns.put(workload, factor)));
    double sameCost = (double) step.to() / step.from();
    return new NoticedChange(
        SavingKind.RESIZED,
        warehouse,
        List.of(warehouse),
        step.first(),
        step.before(),
        "It went from %s at %s credits an hour to %s at %s. The queries that ran since are replayed on the old size, at the speed that each workload had there."
            .formatted(
                old.size(),
                Credits.rounded(step.from()),
                billing(step.after().get(0)).size(),
                Credits.rounded(step.to())),
        day ->
            Optional.of(billing(day))
                .filter(terms -> terms.rate() == step.to())
                .map(
                    terms ->
                        day.withBilling(warehouse, terms.sizedAs(old))
                            .changing(
                                work -> work.warehouse().equals(warehouse),
                                work ->
                                    work.stretched(
                                        slowdowns.getOrDefault(work.workload(), sameCost)))));
  }

  private Map<DailyWork.Workload, List<DailyWork>> byWorkload(List<ReplayedDay> days) {
    return days.stream()
        .flatMap(day -> day.workOn(warehouse).stream())
        .collect(groupingBy(DailyWork::workload));
  }
}
