package dev.snowfence.reporting.advice;

import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;

import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.reporting.advice.usage.AccountUsage;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The dynamic tables' target lags, by SHOW DYNAMIC TABLES or a later refresh. */
final class TargetLags {
  static final long SHORT_SECONDS = 15 * 60;

  private final Map<List<String>, AccountUsage.ShownLag> lags;
  private boolean complete = true;

  TargetLags(AccountUsage account, Optional<UsagePeriod> period) {
    lags = new LinkedHashMap<>(account.lags);
    long since = period.map(known -> known.end() - DAY_MS).orElse(Long.MAX_VALUE);
    for (WarehouseUsage warehouse : account.warehouses.values()) {
      warehouse.refreshes.forEach((table, refreshes) -> add(warehouse, table, refreshes, since));
    }
  }

  private void add(
      WarehouseUsage warehouse, String table, List<WarehouseUsage.Refresh> refreshes, long since) {
    List<String> path = Identifiers.path(table);
    refreshes.stream()
        .filter(refresh -> refresh.end() >= since && refresh.lagSeconds() != null)
        .max(Comparator.comparingLong(WarehouseUsage.Refresh::start))
        .map(
            last ->
                new AccountUsage.ShownLag(warehouse.name(), table, last.lagSeconds(), last.start()))
        .ifPresent(last -> lags.merge(path, last, TargetLags::preferred));
    complete &=
        lags.containsKey(path) || refreshes.stream().allMatch(refresh -> refresh.end() < since);
  }

  /** A DOWNSTREAM table has no lag of its own to change, whatever its refreshes say. */
  private static AccountUsage.ShownLag preferred(
      AccountUsage.ShownLag known, AccountUsage.ShownLag other) {
    return known.seconds() == null || known.readAt() >= other.readAt() ? known : other;
  }

  Optional<AccountUsage.ShownLag> of(String table) {
    return Optional.ofNullable(lags.get(Identifiers.path(table)));
  }

  /** Whether each table that refreshed on the last day has a known lag. */
  boolean areComplete() {
    return complete;
  }

  /** A matter of policy: what a longer lag saves is in the table's dynamic_table_lag row. */
  List<Advice> tooShort() {
    List<Advice> advice = new ArrayList<>();
    for (AccountUsage.ShownLag lag : lags.values()) {
      Long seconds = lag.seconds();
      if (seconds != null && seconds < SHORT_SECONDS) {
        advice.add(
            new Advice(
                AdviceKind.SHORT_TARGET_LAG,
                lag.table(),
                lag.warehouse(),
                AdviceText.time(seconds * 1000),
                "1 hour",
                null,
                "A target lag under 15 minutes can keep %s awake whenever the table's inputs change. If it is needed, exempt the table with a reason."
                    .formatted(lag.warehouse()),
                Change.sql(AdviceText.alterTable(lag.table(), "TARGET_LAG", "'1 hour'"))));
      }
    }
    return advice;
  }
}
