package dev.snowfence.reporting.spend;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.snowfence.core.spend.SpendSoFar;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.LabelSet.Warehouse;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.tables.SourceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** Reads what {@link SpendSoFar} needs, for budgets, forecasts, the overview and the metrics. */
public final class SpendSoFarReader {
  /** One warehouse-hour, in nanocredits. What is spent includes what is metered. */
  public record HourSpend(
      Warehouse warehouse,
      long hourMs,
      long metered,
      long queried,
      long spent,
      boolean lacksIdle) {}

  private final DatabaseSession session;
  private final Map<String, Instant> meterReadAt;
  private final Map<Warehouse, Long> lastMeteredMs = new HashMap<>();

  public SpendSoFarReader(DatabaseSession session) {
    this.session = session;
    meterReadAt =
        SourceState.times(session, Source.WAREHOUSE_METERING_HISTORY, SourceState::readAt);
  }

  /** Every hour of the stored days that the filter touches, in its accounts and warehouses. */
  public List<HourSpend> hours(SpendFilter filter) {
    Table<Long, Warehouse, SpendSoFar> days = HashBasedTable.create();
    session.scan(
        Sql.of("SELECT account, warehouse, hour_ms, COALESCE(metered_nanocredits, -1),")
            .then("observed_nanocredits, nanocredits FROM warehouse_hours WHERE")
            .then(Sql.all(List.of(filter.onLabels(), filter.onWholeDays()))),
        row -> {
          long hourMs = row.number(3);
          long startMs = hourMs - Math.floorMod(hourMs, UtcDays.DAY_MS);
          Warehouse warehouse = Warehouse.read(row, 1);
          SpendSoFar day = days.get(startMs, warehouse);
          if (day == null) {
            day = new SpendSoFar(startMs);
            days.put(startMs, warehouse, day);
          }
          long metered = row.number(4);
          if (metered >= 0) {
            day.addMeter(hourMs, metered);
          }
          day.addObserved(hourMs, row.number(5));
          day.addQueries(hourMs, row.number(6));
        });
    List<HourSpend> hours = new ArrayList<>();
    days.rowMap()
        .values()
        .forEach(day -> day.forEach((warehouse, spend) -> addHours(warehouse, spend, hours)));
    return hours;
  }

  private void addHours(Warehouse warehouse, SpendSoFar day, List<HourSpend> hours) {
    Instant readAt = meterReadAt.get(warehouse.account());
    LongSupplier lastMetered = lastMetered(warehouse);
    long[] unmetered = day.unmetered(readAt, lastMetered);
    for (int hour = 0; hour < unmetered.length; hour++) {
      hours.add(
          new HourSpend(
              warehouse,
              day.startMs(hour),
              day.metered(hour),
              day.queried(hour),
              day.metered(hour) + unmetered[hour],
              day.lacksIdle(hour, readAt, lastMetered)));
    }
  }

  long[] unmetered(Warehouse warehouse, SpendSoFar day) {
    return day.unmetered(meterReadAt.get(warehouse.account()), lastMetered(warehouse));
  }

  private LongSupplier lastMetered(Warehouse warehouse) {
    return () -> lastMeteredMs.computeIfAbsent(warehouse, this::readLastMeteredMs);
  }

  private long readLastMeteredMs(Warehouse warehouse) {
    return session.number(
        Sql.of("SELECT MAX(hour_ms) FROM warehouse_hours WHERE metered_nanocredits IS NOT NULL")
            .then("AND account = ? AND warehouse = ?", warehouse.account(), warehouse.name()));
  }
}
