package dev.snowfence.reporting.bill;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.prices.Prices;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.tables.SourceState;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Several views overlap in what they say of credits. Each day and service is taken from one alone.
 */
final class MeteredLines {

  private static final String METERED_HOURS =
      "(SELECT account, hour_ms FROM warehouse_hours WHERE metered_nanocredits IS NOT NULL) AS metered";

  /** Nanocredits of one service on one day. */
  private record Used(long compute, long cloud) {
    Used plus(Used more) {
      return new Used(compute + more.compute, cloud + more.cloud);
    }
  }

  private final DatabaseSession session;
  private final SpendFilter filter;
  private final Table<String, Source, Long> polledAt = HashBasedTable.create();
  private final Map<Sql, Long> latest = new HashMap<>();
  private final Map<BillLine.Key, BillLine> lines = new HashMap<>();

  MeteredLines(DatabaseSession session, SpendFilter filter) {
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
  List<BillLine> read() {
    readDaily();
    Map<BillLine.Key, Used> ofWarehouses = readWarehouseHours();
    offerHourly(
        Source.WAREHOUSE_METERING_HISTORY,
        ofService(ofWarehouses, ServiceNames.WAREHOUSES),
        METERED_HOURS);
    offerHourly(Source.METERING_HISTORY, readServiceHours(), "service_hours");
    offerOfQueries(
        Source.QUERY_ATTRIBUTION_HISTORY, ofService(ofWarehouses, ServiceNames.QUERY_ACCELERATION));
    offerOfQueries(
        Source.CORTEX_AI_FUNCTIONS_USAGE_HISTORY,
        ofService(ofWarehouses, ServiceNames.AI_FUNCTIONS));
    return List.copyOf(lines.values());
  }

  private static Map<BillLine.Key, Used> ofService(Map<BillLine.Key, Used> days, String service) {
    return Maps.filterKeys(days, key -> key.service().equals(service));
  }

  /** Hours are summed in the order of their index, where days would need a sort. */
  private Map<BillLine.Key, Used> readWarehouseHours() {
    Map<BillLine.Key, Used> days = new HashMap<>();
    session.forEach(
        Sql.of("SELECT hour_ms, account, SUM(metered_nanocredits), SUM(metered_cloud_nanocredits),")
            .then("SUM(acceleration_nanocredits), SUM(ai_nanocredits) FROM warehouse_hours WHERE")
            .then(filter.onWholeDays())
            .then("GROUP BY 1, 2"),
        row -> {
          LocalDate day = UtcDays.of(row.getLong(1));
          String account = row.getString(2);
          BiConsumer<String, Used> add =
              (service, used) ->
                  days.merge(new BillLine.Key(account, day, service), used, Used::plus);
          if (row.getObject(3) != null) {
            add.accept(ServiceNames.WAREHOUSES, new Used(row.getLong(3), row.getLong(4)));
          }
          if (row.getLong(5) > 0) {
            add.accept(ServiceNames.QUERY_ACCELERATION, new Used(row.getLong(5), 0));
          }
          if (row.getLong(6) > 0) {
            add.accept(ServiceNames.AI_FUNCTIONS, new Used(row.getLong(6), 0));
          }
        });
    return days;
  }

  private Map<BillLine.Key, Used> readServiceHours() {
    Map<BillLine.Key, Used> days = new HashMap<>();
    session.forEach(
        Sql.of("SELECT account, hour_ms / " + UtcDays.DAY_MS + ", service,")
            .then("SUM(compute_nanocredits), SUM(cloud_nanocredits) FROM service_hours WHERE")
            .then(filter.onWholeDays())
            .then("GROUP BY 1, 2, 3"),
        row ->
            days.put(
                new BillLine.Key(
                    row.getString(1), LocalDate.ofEpochDay(row.getLong(2)), row.getString(3)),
                new Used(row.getLong(4), row.getLong(5))));
    return days;
  }

  /**
   * An account's latest time in a table, or 0. An index finds it, where GROUP BY would read all
   * history.
   */
  long latest(String column, String table, String account) {
    return latest.computeIfAbsent(
        Sql.of("SELECT MAX(" + column + ") FROM " + table + " WHERE account = ?", account),
        session::number);
  }

  /** The queries' own figures stand in from the last day that the services' views have reached. */
  private void offerOfQueries(Source source, Map<BillLine.Key, Used> days) {
    days.forEach(
        (key, sum) -> {
          String account = key.account();
          long reached =
              Math.max(
                  latest("day_ms", "service_days", account),
                  latest("hour_ms", "service_hours", account));
          boolean mayBeCounted =
              key.service().equals(ServiceNames.AI_FUNCTIONS)
                  && !lines.containsKey(key)
                  && lines.containsKey(
                      new BillLine.Key(account, key.day(), ServiceNames.AI_SERVICES));
          if (!key.day().isBefore(UtcDays.of(reached)) && !mayBeCounted) {
            long used = sum.compute;
            offer(
                new BillLine(
                    account, key.day(), key.service(), used, used, used, 0, source, false));
          }
        });
  }

  /**
   * The hourly view may count under AI_SERVICES what the daily one lists under names of its own. So
   * those credits are taken off it.
   */
  private List<BillLine> withoutRenamedAi(List<BillLine> hourly) {
    Set<BillLine.Key> named = hourly.stream().map(BillLine::key).collect(toSet());
    Map<BillLine.Key, Long> renamed = new HashMap<>();
    lines.forEach(
        (key, line) -> {
          if (!named.contains(key) && Prices.unitOf(key.service()) == PriceUnit.AI_CREDIT) {
            renamed.merge(
                new BillLine.Key(key.account(), key.day(), ServiceNames.AI_SERVICES),
                line.compute(),
                Long::sum);
          }
        });
    return hourly.stream()
        .map(line -> line.plus(-Math.min(line.compute(), renamed.getOrDefault(line.key(), 0L))))
        .filter(line -> line.used() > BillLine.TRACE || !renamed.containsKey(line.key()))
        .toList();
  }

  private void offer(BillLine line) {
    if (filter.accepts(Dimension.ACCOUNT, line.account())) {
      lines.merge(line.key(), line, BillLine::latest);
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
                  ServiceNames.of(row.getString(3)),
                  row.getLong(4),
                  row.getLong(5),
                  row.getLong(6),
                  0,
                  source,
                  BillLine.hasSettled(day, seenAt)));
        });
  }

  private void offerHourly(Source source, Map<BillLine.Key, Used> days, String table) {
    List<BillLine> hourly = new ArrayList<>();
    days.forEach(
        (key, sum) -> {
          String account = key.account();
          long used = sum.compute + sum.cloud;
          long forgiven = BillLine.forgivenCloud(key.service(), sum.compute, sum.cloud);
          long seenAt = Math.max(latest("hour_ms", table, account), polledAt(account, source));
          hourly.add(
              new BillLine(
                  account,
                  key.day(),
                  key.service(),
                  sum.compute,
                  used,
                  used - forgiven,
                  0,
                  source,
                  BillLine.hasSettled(key.day(), seenAt)));
        });
    withoutRenamedAi(hourly).forEach(this::offer);
  }

  long polledAt(String account, Source source) {
    return polledAt.row(account).getOrDefault(source, 0L);
  }
}
