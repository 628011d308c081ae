package dev.snowfence.reporting.advice;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.advice.usage.AccountUsage;
import dev.snowfence.reporting.advice.usage.ShownSettings;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import dev.snowfence.reporting.advice.usage.WarehouseUsage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Limits that are missing. Each proposal is twice the most that history needed. */
final class GuardrailRule {
  /** A limit drawn from less would stop the weekly work. */
  static final int LEAST_DAYS = 7;

  private static final long DEFAULT_TIMEOUT_SECONDS = 172_800;
  private static final ImmutableList<Long> ROUND_MINUTES =
      ImmutableList.of(15L, 30L, 60L, 120L, 240L, 480L, 720L, 1440L);

  private final AccountUsage account;
  private final UsagePeriod period;
  private final List<Advice> advice = new ArrayList<>();

  private GuardrailRule(AccountUsage account, UsagePeriod period) {
    this.account = account;
    this.period = period;
  }

  static List<Advice> judge(AccountUsage account, UsagePeriod period) {
    GuardrailRule rule = new GuardrailRule(account, period);
    boolean unmonitored = Boolean.FALSE.equals(account.monitorSeen);
    if (unmonitored) {
      rule.monitor(null, account.warehouses.values());
    }
    for (WarehouseUsage warehouse : account.warehouses.values()) {
      ShownSettings settings = warehouse.settings;
      if (settings != null && warehouse.isInUse(period)) {
        rule.timeouts(warehouse, settings);
        if (unmonitored && !settings.hasMonitor()) {
          rule.monitor(warehouse.name(), List.of(warehouse));
        }
      }
    }
    return rule.advice;
  }

  private void timeouts(WarehouseUsage warehouse, ShownSettings settings) {
    Long statement = settings.statementTimeoutSeconds();
    if (statement != null && (statement == 0 || statement >= DEFAULT_TIMEOUT_SECONDS)) {
      long seconds = statement == 0 ? Duration.ofDays(7).toSeconds() : statement;
      String risk =
          warehouse.rate() == 0
              ? ""
              : " A runaway could now burn %s credits."
                  .formatted(Credits.rounded(UsagePeriod.scaled(warehouse.rate(), seconds, 3600)));
      timeout(
          AdviceKind.STATEMENT_TIMEOUT,
          warehouse,
          AdviceText.time(seconds * 1000),
          warehouse.longestSuccessMs,
          "Its longest successful statement in %d days took %s.%s"
              .formatted(period.days(), AdviceText.time(warehouse.longestSuccessMs), risk));
    }
    if (Objects.equals(settings.queuedTimeoutSeconds(), 0L)) {
      timeout(
          AdviceKind.QUEUE_TIMEOUT,
          warehouse,
          "none",
          warehouse.longestWaitMs,
          "Its longest wait for a slot in %d days was %s. With no limit, a backlog still runs long after anyone wants it."
              .formatted(period.days(), AdviceText.time(warehouse.longestWaitMs)));
    }
  }

  private void timeout(
      AdviceKind kind, WarehouseUsage warehouse, String current, long neededMs, String evidence) {
    String parameter =
        kind == AdviceKind.QUEUE_TIMEOUT
            ? "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS"
            : "STATEMENT_TIMEOUT_IN_SECONDS";
    String name = warehouse.name();
    ROUND_MINUTES.stream()
        .map(minutes -> minutes * 60_000)
        .filter(limit -> limit >= 2 * neededMs)
        .findFirst()
        .map(
            limit ->
                new Advice(
                    kind,
                    name,
                    name,
                    current,
                    AdviceText.time(limit),
                    null,
                    evidence,
                    Change.sql(AdviceText.alterWarehouse(name, parameter, limit / 1000))))
        .ifPresent(advice::add);
  }

  /** Assigning a monitor replaces any that the role cannot see, so someone must look first. */
  private void monitor(@Nullable String warehouse, Collection<WarehouseUsage> counted) {
    long most = dearestMonth(counted);
    if (most < Credits.ONE) {
      return;
    }
    long quota = (2 * most / (10 * Credits.ONE) + 1) * 10;
    String monitor = Identifiers.quote(requireNonNullElse(warehouse, "ACCOUNT") + "_MONTHLY");
    String change =
        "CREATE RESOURCE MONITOR %s WITH CREDIT_QUOTA = %d TRIGGERS ON 75 PERCENT DO NOTIFY ON 100 PERCENT DO SUSPEND; %s"
            .formatted(
                monitor,
                quota,
                warehouse == null
                    ? "ALTER ACCOUNT SET RESOURCE_MONITOR = " + monitor + ";"
                    : AdviceText.alterWarehouse(warehouse, "RESOURCE_MONITOR", monitor));
    String evidence =
        "Snowfence's role sees no monitor on %s. If there is one, grant the role MONITOR on it. The dearest 30 days come to %s credits."
            .formatted(
                warehouse == null ? "the account" : "the warehouse or the account",
                Credits.rounded(most));
    advice.add(
        new Advice(
            AdviceKind.RESOURCE_MONITOR,
            requireNonNullElse(warehouse, account.name),
            warehouse,
            "none visible",
            quota + " credits a month",
            null,
            evidence,
            Change.sql(change)
                .explained(
                    "Run it as ACCOUNTADMIN, and only if %s, since it replaces the monitor in place."
                        .formatted(
                            warehouse == null
                                ? "SHOW RESOURCE MONITORS has none at level ACCOUNT"
                                : "SHOW WAREHOUSES names no monitor for it"))));
  }

  /** A history of under a month is scaled up to one. */
  private long dearestMonth(Collection<WarehouseUsage> warehouses) {
    NavigableMap<Long, Long> days = new TreeMap<>();
    warehouses.forEach(
        one -> one.usedByDay.forEach((day, used) -> days.merge(day, used, Long::sum)));
    long most =
        days.keySet().stream()
            .mapToLong(
                day -> days.subMap(day, day + 30).values().stream().mapToLong(used -> used).sum())
            .max()
            .orElse(0);
    return Math.max(most, period.perMonth(most));
  }
}
