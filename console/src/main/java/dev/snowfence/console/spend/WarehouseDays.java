package dev.snowfence.console.spend;

import dev.snowfence.connectors.database.Session;
import dev.snowfence.connectors.database.Sql;
import dev.snowfence.console.spend.LabelSet.Warehouse;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Reads each warehouse's meter and hourly charges, holding the charges of one day at a time. */
final class WarehouseDays {
  /** One warehouse on one day. The charges are in the order that {@link Loading} needs. */
  static final class Hours {
    final List<Charge> metered = new ArrayList<>();
    final List<Charge> charges = new ArrayList<>();

    /** The charges again, with their cloud services as credits. Read only for a chargeback. */
    final List<Charge> cloud = new ArrayList<>();

    long meteredCloud;
  }

  private final Session session;
  private final LabelIndex labels;
  private final boolean withCloud;
  private final NavigableMap<Long, Map<Warehouse, Hours>> days = new TreeMap<>();
  private final Map<Warehouse, Long> lastMetered = new HashMap<>();

  /**
   * Cloud services are shared among all warehouses. Compute needs only those that are asked for.
   */
  WarehouseDays(Session session, LabelIndex labels, boolean withCloud) {
    this.session = session;
    this.labels = labels;
    this.withCloud = withCloud;
    Filter filter = labels.filter();
    session.scan(
        Sql.of("SELECT account, warehouse, hour_ms, metered_nanocredits, metered_cloud_nanocredits")
            .then("FROM warehouse_hours WHERE metered_nanocredits IS NOT NULL AND")
            .then(
                Sql.all(
                    List.of(withCloud ? Sql.ALWAYS : filter.onWarehouse(), filter.onWholeDays()))),
        row -> {
          LabelSet unlabelled = labels.unlabelled(Warehouse.read(row, 1));
          Charge meter = Charge.unclaimed(unlabelled, row.number(3), row.number(4));
          Hours hours = hoursOf(meter);
          hours.metered.add(meter);
          hours.meteredCloud += row.number(5);
          lastMetered.merge(unlabelled.warehouse(), meter.hourMs(), Math::max);
        });
  }

  long lastMetered(Warehouse warehouse) {
    return lastMetered.getOrDefault(warehouse, Long.MIN_VALUE);
  }

  /** Gives each day that has a meter or a charge, with its warehouses. */
  void forEach(BiConsumer<LocalDate, Map<Warehouse, Hours>> visitor) {
    session.scan(
        Sql.of("SELECT label_set, dag_run_id, hour_ms, queries, nanocredits,")
            .then("estimated_nanocredits, cloud_nanocredits FROM hourly_costs WHERE")
            .then(labels.filter().onWholeDays())
            .then("ORDER BY hour_ms, labels_hash"),
        row -> {
          LabelSet set = labels.get(row.number(1), row.number(2));
          if (set != null) {
            long hourMs = row.number(3);
            endDaysBefore(Math.floorDiv(hourMs, Days.DAY_MS), visitor);
            Charge charge =
                new Charge(set, hourMs, null, row.number(4), row.number(5), row.number(6), 0);
            Hours hours = hoursOf(charge);
            hours.charges.add(charge);
            if (withCloud) {
              hours.cloud.add(new Charge(set, hourMs, null, 0, row.number(7), 0, 0));
            }
          }
        });
    endDaysBefore(Long.MAX_VALUE, visitor);
  }

  private void endDaysBefore(long day, BiConsumer<LocalDate, Map<Warehouse, Hours>> visitor) {
    while (!days.isEmpty() && days.firstKey() < day) {
      Map.Entry<Long, Map<Warehouse, Hours>> ended = days.pollFirstEntry();
      visitor.accept(LocalDate.ofEpochDay(ended.getKey()), ended.getValue());
    }
  }

  private Hours hoursOf(Charge charge) {
    return days.computeIfAbsent(Math.floorDiv(charge.hourMs(), Days.DAY_MS), day -> new HashMap<>())
        .computeIfAbsent(charge.labels().warehouse(), warehouse -> new Hours());
  }
}
