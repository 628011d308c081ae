package dev.snowfence.reporting.advice.usage;

import static dev.snowfence.reporting.database.DatabaseSession.nullableNumber;
import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;

import com.google.common.base.Strings;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.SpendFilter;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** Reads what the rules need: the settings, the meter and the queries. */
public final class AccountUsageReader {
  private final DatabaseSession session;
  private final Sql inPeriod;
  private final CausedSpend spend;
  private final Map<String, AccountUsage> accounts = new TreeMap<>();

  private AccountUsageReader(DatabaseSession session, SpendFilter filter) {
    this.session = session;
    inPeriod = filter.onHours();
    spend = new CausedSpend(session, filter);
  }

  public static Collection<AccountUsage> read(DatabaseSession session, SpendFilter filter) {
    AccountUsageReader reader = new AccountUsageReader(session, filter);
    reader.readSettings();
    reader.readLags();
    reader.readMeters();
    new QueryTableScan(session, reader::account).read(filter);
    return reader.accounts.values();
  }

  private AccountUsage account(String name) {
    return accounts.computeIfAbsent(name, unused -> new AccountUsage(name, spend));
  }

  private void readSettings() {
    session.forEach(
        Sql.of("SELECT account, warehouse, warehouses.* FROM warehouses WHERE state <> 'GONE'"),
        row ->
            account(row.getString(1)).warehouse(row.getString(2)).settings =
                new ShownSettings(
                    Strings.nullToEmpty(row.getString("warehouse_type")),
                    row.getString("warehouse_size"),
                    row.getLong("nanocredits_per_hour"),
                    row.getInt("max_clusters"),
                    nullableNumber(row, "auto_suspend_seconds"),
                    row.getInt("auto_resume") == 1,
                    row.getString("resource_monitor") != null,
                    nullableNumber(row, "statement_timeout_seconds"),
                    nullableNumber(row, "queued_timeout_seconds"),
                    nullableNumber(row, "max_concurrency")));
  }

  /** Only an account's latest reading counts: a warehouse that it left out has no tables now. */
  private void readLags() {
    session.forEach(
        Sql.of(
            """
            SELECT account, warehouse, account_monitor_seen, setup_read_at_ms, dynamic_table, lag_seconds
            FROM warehouses w LEFT JOIN target_lags t ON t.record_key = w.record_key
            WHERE setup_read_at_ms =
              (SELECT MAX(setup_read_at_ms) FROM warehouses WHERE account = w.account)
            """),
        row -> {
          AccountUsage account = account(row.getString(1));
          Long seen = nullableNumber(row, "account_monitor_seen");
          account.hasSetup = true;
          account.monitorSeen = seen == null ? null : seen == 1;
          String table = row.getString("dynamic_table");
          if (table != null) {
            account.lags.put(
                Identifiers.path(table),
                new AccountUsage.ShownLag(
                    row.getString(2), table, nullableNumber(row, "lag_seconds"), row.getLong(4)));
          }
        });
  }

  private void readMeters() {
    session.scan(
        Sql.of("SELECT account, warehouse, hour_ms, metered_nanocredits, metered_cloud_nanocredits")
            .then("FROM warehouse_hours WHERE metered_nanocredits IS NOT NULL AND")
            .then(inPeriod),
        row -> {
          WarehouseUsage warehouse = account(row.textOrEmpty(1)).warehouse(row.textOrEmpty(2));
          long hour = row.number(3);
          long metered = row.number(4);
          warehouse.meter.put(hour, metered);
          warehouse.usedByDay.merge(hour / DAY_MS, metered + row.number(5), Long::sum);
        });
  }
}
