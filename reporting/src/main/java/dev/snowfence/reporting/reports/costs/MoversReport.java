package dev.snowfence.reporting.reports.costs;

import static com.google.common.collect.Comparators.least;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.PricedSum;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.HistoryStart;
import dev.snowfence.reporting.spend.LabelIndex;
import dev.snowfence.reporting.spend.LabelledCharge;
import dev.snowfence.reporting.spend.MissingMeter;
import dev.snowfence.reporting.tables.RunParts;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The workloads whose credits changed most from one period to the next, and why. */
public final class MoversReport {

  private static final String HAS_QUERIES = "queries > 0";

  private record Key(String account, @Nullable String workload) {}

  /** One workload, or all the lesser ones. */
  private record Row(
      String account, @Nullable String workload, String name, List<WorkloadCostChange> changes) {
    long sum(ToLongFunction<WorkloadCostChange> figure) {
      long sum = 0;
      for (WorkloadCostChange change : changes) {
        sum += figure.applyAsLong(change);
      }
      return sum;
    }

    PricedSum change() {
      PricedSum sum = new PricedSum();
      changes.forEach(one -> sum.add(one.change));
      return sum;
    }
  }

  /** A warehouse's day, counted from the start of either period. */
  private record WarehouseDayNumber(LabelSet.Warehouse warehouse, long day) {}

  private final ComparedPeriods periods;
  private final Map<Key, WorkloadCostChange> workloads = new HashMap<>();
  private final Map<LabelSet, WorkloadCostChange> byLabels = new HashMap<>();

  private MoversReport(ComparedPeriods periods) {
    this.periods = periods;
  }

  public static Report read(ReportInput input) {
    DatabaseSession session = input.session();
    Map<String, Long> ends = ComparedPeriods.endsOfQueries(session, input.filter());
    if (ends.isEmpty()) {
      return columns().report(List.of());
    }
    ComparedPeriods periods = ComparedPeriods.of(input, ends);
    HistoryStart history = HistoryStart.read(session, Sql.of(HAS_QUERIES));
    if (periods.earlier().isBefore(history.firstWholeDay()) || !periods.hasBegun()) {
      return columns()
          .report(List.of())
          .withNote(
              "The queries run from %s to %s, which does not hold %s to %s and the period before it. Choose another period with --from and --to."
                  .formatted(
                      (history.isPartial() ? "part way through " : "") + history.firstDay(),
                      UtcDays.of(Collections.max(ends.values()) - 1),
                      periods.first(),
                      periods.last()));
    }
    MoversReport movers = new MoversReport(periods);
    SpendFilter filter = input.filter(periods.earlier(), periods.last());
    LabelIndex labels = new LabelIndex(session, Set.of(Dimension.WORKLOAD, Dimension.DAG), filter);
    List<LabelledCharge> charges = movers.comparedCharges(input, labels);
    movers.addCredits(charges, input.prices());
    movers.readRuns(session, labels, filter);
    List<Row> rows = movers.rows(input.top());
    Report report = columns().report(rows);
    return rows.isEmpty()
        ? report
        : MissingMeter.of(charges)
            .noted(
                report.withNotes(periods.notes()),
                "Idle time is not counted there, nor as far into the other period.");
  }

  /** By day, and by hour on the days that are cut. */
  private List<LabelledCharge> comparedCharges(ReportInput input, LabelIndex labels) {
    DatabaseSession session = input.session();
    List<LabelledCharge> charges = new ArrayList<>(ChargeReader.metered(session, labels));
    for (LocalDate day : periods.daysCut()) {
      charges.removeIf(charge -> charge.day().equals(day));
      Set<Dimension> hourly = Set.of(Dimension.WORKLOAD, Dimension.HOUR);
      charges.addAll(
          ChargeReader.metered(session, new LabelIndex(session, hourly, input.filter(day, day))));
    }
    charges.removeIf(
        charge -> !periods.compares(charge.labels().warehouse().account(), charge.hourMs()));
    return charges;
  }

  /** The meter comes hours after the queries, and idle time is not known before it does. */
  private void addCredits(List<LabelledCharge> charges, PriceList prices) {
    Set<WarehouseDayNumber> unmetered =
        charges.stream().filter(LabelledCharge::awaitsMeter).map(this::dayOf).collect(toSet());
    for (LabelledCharge charge : charges) {
      boolean after = periods.isLater(charge.hourMs());
      long idle = unmetered.contains(dayOf(charge)) ? 0 : charge.causedIdle();
      long spent = charge.credits() + idle;
      if (spent > 0) {
        WorkloadCostChange workload = byLabels.computeIfAbsent(charge.labels(), this::workloadOf);
        WorkloadCostChange.Spend spend = after ? workload.after : workload.before;
        spend.queried += charge.credits();
        spend.idle += idle;
        workload.change.add(after ? spent : -spent, charge.priceIn(prices));
      }
    }
  }

  private WarehouseDayNumber dayOf(LabelledCharge charge) {
    return new WarehouseDayNumber(
        charge.labels().warehouse(), periods.offset(charge.hourMs()) / UtcDays.DAY_MS);
  }

  private static Key keyOf(LabelSet labels) {
    return new Key(labels.warehouse().account(), labels.get(Dimension.WORKLOAD));
  }

  private WorkloadCostChange workloadOf(LabelSet labels) {
    WorkloadCostChange workload =
        workloads.computeIfAbsent(keyOf(labels), unused -> new WorkloadCostChange());
    workload.name = labels.workloadName();
    return workload;
  }

  private void readRuns(DatabaseSession session, LabelIndex labels, SpendFilter filter) {
    session.scan(
        Sql.of("SELECT label_set, dag_run_id, hour_ms, nanocredits, runs, single_query_runs")
            .then("FROM hourly_costs WHERE nanocredits > 0 AND")
            .then(filter.onHours()),
        row -> {
          long dagRunId = row.number(2);
          LabelSet set = labels.accepted(row.number(1), dagRunId);
          long hourMs = row.number(3);
          if (set == null || !periods.compares(set.warehouse().account(), hourMs)) {
            return;
          }
          WorkloadCostChange workload =
              byLabels.computeIfAbsent(set, it -> workloads.get(keyOf(it)));
          if (workload == null) {
            return;
          }

          spendIn(workload, hourMs).singleQueryRuns += row.number(6);
          for (RunParts.Part part :
              RunParts.parse(
                  row.textOrEmpty(5), hourMs, row.number(4), set.get(Dimension.DAG), dagRunId)) {
            if (part.nanocredits() > 0
                && !part.run().isSingleQuery(set.kind())
                && periods.compares(set.warehouse().account(), part.firstHourMs())) {
              spendIn(workload, part.firstHourMs())
                  .runs
                  .add(part.run().name(), part.fromMs(), part.toMs(), 1);
            }
          }
        });
  }

  private WorkloadCostChange.Spend spendIn(WorkloadCostChange workload, long hourMs) {
    return periods.isLater(hourMs) ? workload.after : workload.before;
  }

  /** The lesser movers are gathered in one row, so that the rows add up to the whole change. */
  private List<Row> rows(int top) {
    List<Row> rows = new ArrayList<>();
    Multiset<Key> names = HashMultiset.create();
    workloads.forEach((key, it) -> names.add(new Key(key.account, it.name)));
    workloads.forEach(
        (key, it) ->
            rows.add(
                new Row(
                    key.account,
                    key.workload,
                    // A model has one readable name in all its targets.
                    requireNonNullElse(
                        names.count(new Key(key.account, it.name)) > 1 ? key.workload : it.name,
                        "(no labels)"),
                    List.of(it))));
    List<Row> shown =
        new ArrayList<>(
            rows.stream()
                .collect(
                    least(
                        Math.min(top, rows.size()),
                        comparingLong(
                                (Row row) -> -Math.abs(row.sum(one -> one.change.nanocredits())))
                            .thenComparing(Row::account)
                            .thenComparing(row -> String.valueOf(row.workload())))));
    if (rows.size() > top) {
      Set<Row> greater = Sets.newIdentityHashSet();
      greater.addAll(shown);
      List<Row> lesser = rows.stream().filter(row -> !greater.contains(row)).toList();
      String account = lesser.get(0).account;
      Row others =
          new Row(
              lesser.stream().allMatch(row -> row.account.equals(account)) ? account : "",
              null,
              "(%d more)".formatted(lesser.size()),
              lesser.stream().flatMap(row -> row.changes.stream()).toList());
      shown.add(others);
    }
    return shown;
  }

  private static ReportLayout<Row> columns() {
    return new ReportLayout<Row>()
        .add("account", Content.LABEL, Place.IF_VARIED, Row::account)
        .add("workload", Content.LABEL, Place.NOWHERE, Row::workload)
        .add("workload_name", Content.LABEL, Row::name)
        .total("credits_before", Content.CREDITS, r -> r.sum(w -> w.before.queried + w.before.idle))
        .total("credits_after", Content.CREDITS, r -> r.sum(w -> w.after.queried + w.after.idle))
        .total("change_credits", Content.CREDITS, r -> r.change().nanocredits())
        .total("more_runs", Content.CREDITS, r -> r.sum(WorkloadCostChange::moreRuns))
        .total("dearer_runs", Content.CREDITS, r -> r.sum(WorkloadCostChange::dearerRuns))
        .total("new_or_ended", Content.CREDITS, r -> r.sum(WorkloadCostChange::newOrEnded))
        .total("more_idle", Content.CREDITS, r -> r.sum(w -> w.after.idle - w.before.idle))
        .total("change_cost", Content.MONEY, r -> r.change().cost())
        .currency(r -> r.change().cost())
        .add("runs_before", Content.COUNT, Place.ASIDE, r -> r.sum(w -> w.before.runCount()))
        .add("runs_after", Content.COUNT, Place.ASIDE, r -> r.sum(w -> w.after.runCount()));
  }
}
