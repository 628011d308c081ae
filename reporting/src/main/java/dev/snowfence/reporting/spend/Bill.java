package dev.snowfence.reporting.spend;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.tables.SourceState;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Three views overlap in what they say of the bill. Each day and service is taken from one alone.
 */
public final class Bill {
  private record Key(String account, LocalDate day, String service) {}

  private final DatabaseSession session;
  private final SpendFilter filter;
  private final Table<String, Source, Long> polledAt = HashBasedTable.create();
  private final Map<Key, BillLine> lines = new HashMap<>();

  private Bill(DatabaseSession session, SpendFilter filter) {
    this.session = session;
    this.filter = filter;
    for (SourceState state : SourceState.readAll(session)) {
      Instant readAt = state.readAt();
      if (readAt != null) {
        polledAt.put(state.account(), state.source(), readAt.toEpochMilli());
      }
    }
  }

  /** The whole days that the filter touches, for the accounts that it accepts. */
  public static List<BillLine> read(DatabaseSession session, SpendFilter filter) {
    Bill bill = new Bill(session, filter);
    bill.readDaily();
    bill.readHourly(
        Source.WAREHOUSE_METERING_HISTORY,
        "(SELECT account, hour_ms, '"
            + BillLine.WAREHOUSES
            + "' AS service,"
            + " metered_nanocredits AS compute_nanocredits, metered_cloud_nanocredits AS cloud_nanocredits"
            + " FROM warehouse_hours WHERE metered_nanocredits IS NOT NULL) AS meters");
    bill.readHourly(Source.METERING_HISTORY, "service_hours");
    return List.copyOf(bill.lines.values());
  }

  private void offer(BillLine line) {
    if (filter.accepts(Dimension.ACCOUNT, line.account())) {
      lines.merge(new Key(line.account(), line.day(), line.service()), line, BillLine::latest);
    }
  }

  /** A file does not say when it was written: only that it was not before its last day began. */
  private void readDaily() {
    Source source = Source.METERING_DAILY_HISTORY;
    session.forEach(
        Sql.of("SELECT account, day_ms, service, compute_nanocredits, used_nanocredits,")
            .then("billed_nanocredits, imported, last_day_ms FROM (SELECT *, MAX(day_ms)")
            .then("OVER (PARTITION BY account, observed_at_ms) AS last_day_ms FROM service_days)")
            .then("AS days WHERE")
            .then(filter.onWholeDays("day_ms")),
        row -> {
          String account = row.getString(1);
          LocalDate day = UtcDays.of(row.getLong(2));
          long seenAt = row.getInt(7) == 1 ? row.getLong(8) : polledAt(account, source);
          offer(
              new BillLine(
                  account,
                  day,
                  row.getString(3),
                  row.getLong(4),
                  row.getLong(5),
                  row.getLong(6),
                  source,
                  BillLine.hasSettled(day, seenAt)));
        });
  }

  private void readHourly(Source source, String table) {
    Map<String, Long> lastHours = new HashMap<>();
    session.forEach(
        Sql.of("SELECT account, MAX(hour_ms) FROM " + table + " GROUP BY 1"),
        row -> lastHours.put(row.getString(1), row.getLong(2)));
    session.forEach(
        Sql.of("SELECT account, hour_ms / " + UtcDays.DAY_MS + ", service,")
            .then("SUM(compute_nanocredits), SUM(cloud_nanocredits) FROM " + table + " WHERE")
            .then(filter.onWholeDays())
            .then("GROUP BY 1, 2, 3"),
        row -> {
          String account = row.getString(1);
          LocalDate day = LocalDate.ofEpochDay(row.getLong(2));
          String service = row.getString(3);
          long compute = row.getLong(4);
          long cloud = row.getLong(5);
          long used = compute + cloud;
          long forgiven = BillLine.forgivenCloud(service, compute, cloud);
          long seenAt = Math.max(lastHours.getOrDefault(account, 0L), polledAt(account, source));
          offer(
              new BillLine(
                  account,
                  day,
                  service,
                  compute,
                  used,
                  used - forgiven,
                  source,
                  BillLine.hasSettled(day, seenAt)));
        });
  }

  private long polledAt(String account, Source source) {
    return polledAt.row(account).getOrDefault(source, 0L);
  }
}
