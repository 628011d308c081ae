package dev.snowfence.connectors.poller;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import dev.snowfence.connectors.snowflake.ResultRow;
import dev.snowfence.connectors.snowflake.RowSource;
import dev.snowfence.connectors.snowflake.ShownDynamicTable;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.TargetLag;
import dev.snowfence.events.WarehouseSetup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One reading of the settings that advice needs, by SHOW statements, which wake no warehouse. What
 * the role may not see stays unknown.
 */
public record WarehouseSettingsReader(RowSource session) {
  private static final String STATEMENT_TIMEOUT = "STATEMENT_TIMEOUT_IN_SECONDS";
  private static final String QUEUED_TIMEOUT = "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS";

  /** Keeps a warehouse's record within Kafka's size limit. */
  private static final int MOST_LAGS = 1_000;

  /** Adds the warehouses that only a dynamic table names. */
  public Map<String, WarehouseSetup> read(Collection<String> warehouses) throws SnowflakeException {
    Map<String, Long> account = parameters("LIKE 'STATEMENT%' IN ACCOUNT");
    Boolean monitorSeen =
        show("RESOURCE MONITORS")
            .map(rows -> rows.stream().anyMatch(row -> row.keyword("LEVEL").equals("ACCOUNT")))
            .orElse(null);
    Map<String, List<TargetLag>> lags = lags();
    Map<String, WarehouseSetup> setups = new TreeMap<>();
    for (String name : Sets.union(ImmutableSet.copyOf(warehouses), lags.keySet())) {
      Map<String, Long> own =
          warehouses.contains(name)
              ? parameters("IN WAREHOUSE " + Identifiers.quote(name))
              : Map.of();
      setups.put(
          name,
          WarehouseSetup.newBuilder()
              .setStatementTimeoutSeconds(
                  lower(own.get(STATEMENT_TIMEOUT), account.get(STATEMENT_TIMEOUT)))
              .setQueuedTimeoutSeconds(lower(own.get(QUEUED_TIMEOUT), account.get(QUEUED_TIMEOUT)))
              .setMaxConcurrency(own.get("MAX_CONCURRENCY_LEVEL"))
              .setAccountMonitorSeen(monitorSeen)
              .setLags(shortest(lags.getOrDefault(name, List.of())))
              .build());
    }
    return setups;
  }

  /** A timeout of 0 sets no limit. */
  private static @Nullable Long lower(@Nullable Long own, @Nullable Long account) {
    if (own == null || account == null) {
      return null;
    }
    return own == 0 || account == 0 ? Math.max(own, account) : Math.min(own, account);
  }

  private Map<String, Long> parameters(String scope) throws SnowflakeException {
    Map<String, Long> values = new HashMap<>();
    for (ResultRow row : show("PARAMETERS " + scope).orElse(List.of())) {
      values.compute(row.keyword("KEY"), (key, old) -> Longs.tryParse(row.keyword("VALUE")));
    }
    return values;
  }

  private Map<String, List<TargetLag>> lags() throws SnowflakeException {
    Map<String, List<TargetLag>> lags = new HashMap<>();
    for (ResultRow row : show("DYNAMIC TABLES IN ACCOUNT").orElse(List.of())) {
      ShownDynamicTable table = new ShownDynamicTable(row);
      Long seconds = table.lag().map(Duration::toSeconds).orElse(null);
      if ((seconds != null || row.keyword("TARGET_LAG").equals("DOWNSTREAM"))
          && !table.isSuspended()) {
        lags.computeIfAbsent(row.textOrEmpty("WAREHOUSE"), name -> new ArrayList<>())
            .add(new TargetLag(table.name(), seconds));
      }
    }
    return lags;
  }

  private static List<TargetLag> shortest(List<TargetLag> lags) {
    return lags.stream()
        .sorted(
            Comparator.comparingLong(lag -> requireNonNullElse(lag.getSeconds(), Long.MAX_VALUE)))
        .limit(MOST_LAGS)
        .toList();
  }

  private Optional<List<ResultRow>> show(String what) throws SnowflakeException {
    try {
      return Optional.of(session.rows("SHOW " + what));
    } catch (SnowflakeException e) {
      if (e.lacksPrivilege()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
