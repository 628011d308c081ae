package dev.snowfence.reporting.spend;

import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.ResultCursor;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.LabelSet.Warehouse;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.IdleCauses.Cause;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Reads each warehouse's meter and hourly charges, holding the charges of one day at a time. */
final class WarehouseDays {
  private final DatabaseSession session;
  private final MeterCoverage coverage;
  private final LabelIndex labels;
  private final boolean withCloud;
  private final NavigableMap<Long, Map<Warehouse, WarehouseDay>> days = new TreeMap<>();
  private final SpendSoFarReader soFar;
  private final Map<Warehouse, Cause> lastQueries = new HashMap<>();

  /**
   * Cloud services are shared among all warehouses. Compute needs only those that are asked for.
   */
  WarehouseDays(DatabaseSession session, LabelIndex labels, boolean withCloud) {
    this.session = session;
    this.labels = labels;
    this.withCloud = withCloud;
    coverage = new MeterCoverage(session);
    soFar = new SpendSoFarReader(session);
    SpendFilter filter = labels.filter();
    session.scan(
        Sql.of("SELECT account, warehouse, hour_ms, COALESCE(metered_nanocredits, -1),")
            .then("metered_cloud_nanocredits, first_query_ms, nanocredits_per_hour,")
            .then("observed_nanocredits FROM warehouse_hours")
            .then("WHERE (metered_nanocredits IS NOT NULL OR observed_nanocredits > 0) AND")
            .then(
                Sql.all(
                    List.of(withCloud ? Sql.ALWAYS : filter.onWarehouse(), filter.onWholeDays()))),
        row -> {
          Warehouse warehouse = Warehouse.read(row, 1);
          long hourMs = row.number(3);
          WarehouseDay day = dayOf(warehouse, hourMs);
          if (row.number(4) >= 0) {
            day.spend.addMeter(hourMs, row.number(4));
            day.meteredCloud += row.number(5);
          }
          day.causes(hourMs).setUse(row.number(6), row.number(7));
          day.spend.addObserved(hourMs, row.number(8));
        });
  }

  MeterAllocation allocate(WarehouseDay day) {
    return new MeterAllocation(day, soFar.unmetered(day.unlabelled.warehouse(), day.spend));
  }

  /** Gives each day that has a meter or a charge, with its warehouses. Some may be unasked for. */
  void forEach(BiConsumer<LocalDate, Map<Warehouse, WarehouseDay>> visitor) {
    for (Sql hours : labels.hours()) {
      session.scan(
          Sql.of("SELECT label_set, dag_run_id, hour_ms, queries, nanocredits,")
              .then("estimated_nanocredits, cloud_nanocredits, idle_stretches")
              .then("FROM hourly_costs WHERE")
              .then(hours)
              .then("ORDER BY hour_ms, labels_hash"),
          row -> {
            LabelSet set = labels.get(row.number(1), row.number(2));
            if (set != null) {
              long hourMs = row.number(3);
              endDaysBefore(Math.floorDiv(hourMs, UtcDays.DAY_MS), visitor);
              add(set, hourMs, row);
            }
          });
    }
    endDaysBefore(Long.MAX_VALUE, visitor);
  }

  private void add(LabelSet set, long hourMs, ResultCursor row) {
    WarehouseDay day = dayOf(set.warehouse(), hourMs);
    day.add(new LabelledCharge(set, hourMs, null, row.number(4), row.number(5), row.number(6)));
    if (withCloud) {
      day.cloud.add(new LabelledCharge(set, hourMs, null, 0, row.number(7), 0));
    }
    String stretches = row.text(8);
    if (stretches != null) {
      day.causes(hourMs).add(set, stretches);
    }
  }

  private void endDaysBefore(
      long day, BiConsumer<LocalDate, Map<Warehouse, WarehouseDay>> visitor) {
    while (!days.isEmpty() && days.firstKey() < day) {
      Map.Entry<Long, Map<Warehouse, WarehouseDay>> ended = days.pollFirstEntry();
      ended.getValue().forEach(this::carryLastQuery);
      visitor.accept(LocalDate.ofEpochDay(ended.getKey()), ended.getValue());
    }
  }

  private void carryLastQuery(Warehouse warehouse, WarehouseDay day) {
    Cause before = lastQueries.getOrDefault(warehouse, day.before);
    if (before.labels().isStored()
        && (!day.charges.isEmpty() || coverage.hasQueryHistoryOf(day, before.endMs()))) {
      day.before = before;
    }
    lastQueries.put(warehouse, day.lastQueryOr(before));
  }

  private WarehouseDay dayOf(Warehouse warehouse, long hourMs) {
    long day = Math.floorDiv(hourMs, UtcDays.DAY_MS);
    Map<Warehouse, WarehouseDay> warehouses = days.computeIfAbsent(day, unused -> new HashMap<>());
    WarehouseDay known = warehouses.get(warehouse);
    if (known == null) {
      known = new WarehouseDay(labels.unlabelled(warehouse), day * UtcDays.DAY_MS);
      warehouses.put(warehouse, known);
    }
    return known;
  }
}
