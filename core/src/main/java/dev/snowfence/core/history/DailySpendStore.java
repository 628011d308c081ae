package dev.snowfence.core.history;

import dev.snowfence.core.runs.Runs;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.WarehouseKey;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.DailySpend;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesDay;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import dev.snowfence.topics.RecordKeys;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** A few figures for each day of each series, found by the series on whichever warehouse it ran. */
final class DailySpendStore {
  /** Most one-off tags and statements cost less, and no rule would miss them. */
  private static final long LEAST_KEPT = Credits.ONE / 100;

  private final StateTable<DailySpend> rows;

  DailySpendStore(StateTables tables) {
    rows = tables.open("daily", DailySpend.class);
  }

  /** Takes in the change from one version of a warehouse's day to the next. */
  void replace(WarehouseKey warehouse, long day, List<SeriesDay> before, List<SeriesDay> after) {
    Map<String, DailySpend> stored = summarise(warehouse, day, before);
    summarise(warehouse, day, after)
        .forEach(
            (key, row) -> {
              if (!Objects.equals(row, stored.remove(key))) {
                rows.put(key, row);
              }
            });
    stored.keySet().forEach(rows::delete);
  }

  /** In the order of their days. A warehouse's own series are found only under its name. */
  List<DailySpend> of(WarehouseKey warehouse, Series series) {
    return under(prefix(warehouse, series));
  }

  /** For each warehouse and day, the workload of this kind that had the dearest run. */
  List<DailySpend> dearestOf(String account, WorkloadKind kind) {
    return under(RecordKeys.of(account, kind));
  }

  private List<DailySpend> under(String prefix) {
    return rows.under(prefix).stream().map(StateTable.Row::value).toList();
  }

  private static Map<String, DailySpend> summarise(
      WarehouseKey warehouse, long day, List<SeriesDay> all) {
    String suffix = '/' + RecordKeys.of(EpochHours.sortable(day), warehouse.name());
    Map<String, DailySpend> summaries = new TreeMap<>();
    for (SeriesDay spent : all) {
      long credits = spent.getHours().stream().mapToLong(SeriesHour::getNanocredits).sum();
      if (credits >= LEAST_KEPT) {
        DailySpend row = summary(warehouse, day, spent, credits);
        summaries.put(prefix(warehouse, spent.getSeries()) + suffix, row);
        Labels labels = spent.getLabels();
        if (labels != null
            && !warehouse.isService()
            && spent.getSeries().getKind() == SeriesKind.WORKLOAD) {
          summaries.merge(
              RecordKeys.of(warehouse.account(), labels.getWorkloadKind()) + suffix,
              row,
              BinaryOperator.maxBy(
                  Comparator.comparingLong(DailySpend::getPeakNanocredits)
                      .thenComparing(DailySpend::getName)));
        }
      }
    }
    return summaries;
  }

  private static DailySpend summary(
      WarehouseKey warehouse, long day, SeriesDay spent, long credits) {
    Optional<WorkloadRun> run =
        WorkloadRun.in(spent.getHours()).stream()
            .filter(each -> !each.wasCancelled())
            .max(Comparator.comparingLong(WorkloadRun::credits));
    long dearestHour =
        spent.getHours().stream()
            .filter(hour -> hour.getRuns().isEmpty())
            .mapToLong(SeriesHour::getNanocredits)
            .max()
            .orElse(0);
    long midnight = (day + 1) * EpochHours.A_DAY * EpochHours.MILLIS;
    return new DailySpend(
        day,
        warehouse.name(),
        spent.getSeries().getName(),
        credits,
        run.map(WorkloadRun::credits).orElse(dearestHour),
        run.filter(each -> each.to() >= midnight - Runs.LONGEST_UNNAMED_PAUSE_MS).isPresent());
  }

  private static String prefix(WarehouseKey warehouse, Series series) {
    String name = SeriesCatalogue.isOfWarehouse(series) ? warehouse.name() : series.getName();
    return RecordKeys.of(warehouse.account(), series.getKind() + ":" + name);
  }
}
