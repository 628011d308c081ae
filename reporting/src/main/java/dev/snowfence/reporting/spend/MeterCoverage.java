package dev.snowfence.reporting.spend;

import com.google.common.collect.Range;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.LabelSet.Warehouse;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import java.util.ArrayList;
import java.util.List;

/** How far the stored meter and queries reach, whatever days a report asks for. */
record MeterCoverage(DatabaseSession session) {
  private static final String HAS_QUERIES = "(queries > 0 OR nanocredits > 0)";
  private static final String RESUMES =
      """
      metered_nanocredits > 0 AND NOT EXISTS (SELECT 1 FROM warehouse_hours earlier
        WHERE earlier.account = warehouse_hours.account AND earlier.warehouse = warehouse_hours.warehouse
          AND earlier.hour_ms = warehouse_hours.hour_ms - %d AND earlier.metered_nanocredits > 0)"""
          .formatted(UtcDays.HOUR_MS);

  /** A warehouse that starts queries in more hours of a day is unlikely to have a day with none. */
  private static final int BUSY_HOURS = 12;

  /**
   * Conditions on hour_ms, in time order: each run of the filter's days and, before it, the hours
   * with the last query of each warehouse in them, which may have left it running.
   */
  List<Sql> hoursToLoad(SpendFilter filter) {
    if (filter.coversAllTime()) {
      return List.of(Sql.ALWAYS);
    }
    List<Sql> hours = new ArrayList<>();
    long readTo = Long.MIN_VALUE;
    for (Range<Long> days : filter.wholeDays()) {
      Sql lastQueries =
          Sql.of("SELECT DISTINCT (SELECT MAX(hour_ms) FROM warehouse_hours")
              .then("WHERE account = used.account AND warehouse = used.warehouse")
              .then("AND first_query_ms IS NOT NULL")
              .then("AND hour_ms >= ? AND hour_ms < ?)", readTo, days.lowerEndpoint())
              .then("FROM (SELECT DISTINCT account, warehouse FROM warehouse_hours WHERE")
              .then(filter.onWholeDays())
              .then(") AS used");
      hours.add(Sql.among("hour_ms", session.list(lastQueries, row -> row.getLong(1))));
      hours.add(between(days.lowerEndpoint(), days.upperEndpoint()));
      readTo = days.upperEndpoint();
    }
    return hours;
  }

  private static Sql between(long fromMs, long toMs) {
    return Sql.of("(hour_ms >= ? AND hour_ms < ?)", fromMs, toMs);
  }

  /**
   * Whether a day without queries truly had none since the one that ended at {@code sinceMs}. When
   * the whole account has none that day, the history may be missing. Then the warehouse must have
   * run without a break, since a resume suggests a query, and the history must not seem cut short.
   */
  boolean hasQueryHistoryOf(WarehouseDay day, long sinceMs) {
    Warehouse warehouse = day.unlabelled.warehouse();
    Sql fromThatDay =
        Sql.of("account = ? AND hour_ms >= ? AND " + HAS_QUERIES, warehouse.account(), day.startMs);
    return exists(fromThatDay.then("AND hour_ms < ?", day.startMs + UtcDays.DAY_MS))
        || (ranThroughout(warehouse, sinceMs, day.spend.lastMeteredMs())
            && (exists(fromThatDay) || !seemsCutShort(warehouse)));
  }

  /**
   * An export does not say how far its query history reaches. It was probably cut short if the
   * meter shows work after the account's last query, or if the warehouse was hardly ever quiet.
   */
  private boolean seemsCutShort(Warehouse warehouse) {
    Sql ofAccount = Sql.of("account = ?", warehouse.account());
    long lastMs =
        session.number(
            Sql.of("SELECT MAX(hour_ms) FROM warehouse_hours WHERE " + HAS_QUERIES + " AND")
                .then(ofAccount));
    // The last query's own credits may be booked in the next hour.
    Sql later = ofAccount.then("AND hour_ms > ?", lastMs + UtcDays.HOUR_MS);
    Sql usesCloud = Sql.of("AND warehouse = ? AND metered_cloud_nanocredits > 0", warehouse.name());
    return exists(later.then(usesCloud))
        || exists(later.then("AND " + RESUMES))
        || count(of(warehouse).then("AND queries > 0 AND hour_ms > ?", lastMs - UtcDays.DAY_MS))
            > BUSY_HOURS;
  }

  private boolean ranThroughout(Warehouse warehouse, long fromMs, long lastHourMs) {
    long hours =
        count(
            of(warehouse)
                .then(
                    "AND metered_nanocredits > 0 AND hour_ms BETWEEN ? AND ?", fromMs, lastHourMs));
    return hours > (lastHourMs - fromMs) / UtcDays.HOUR_MS;
  }

  private static Sql of(Warehouse warehouse) {
    return Sql.of("account = ? AND warehouse = ?", warehouse.account(), warehouse.name());
  }

  private long count(Sql condition) {
    return session.number(Sql.of("SELECT COUNT(*) FROM warehouse_hours WHERE").then(condition));
  }

  private boolean exists(Sql condition) {
    return session.exists(Sql.of("SELECT 1 FROM warehouse_hours WHERE").then(condition));
  }
}
