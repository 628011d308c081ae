package dev.snowfence.sandbox.account;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The account's dynamic tables. */
public final class DynamicTables {
  private final SimulatedAccount account;
  private final Map<String, SimulatedDynamicTable> byName = new TreeMap<>();

  DynamicTables(SimulatedAccount account) {
    this.account = account;
  }

  /**
   * Makes a table, with its database and schema.
   *
   * @param name three parts, apart by dots
   * @param refresh gives each refresh's warehouse, duration and counters
   * @param first when refreshing starts, which may be past
   */
  @CanIgnoreReturnValue
  public SimulatedDynamicTable create(
      String name,
      Duration lag,
      Supplier<SubmittedStatement> refresh,
      Instant first,
      SimulatedDynamicTable... inputs) {
    SimulatedDynamicTable table =
        new SimulatedDynamicTable(
            account, byName.size() + 1, Securable.path(name), lag, refresh, List.of(inputs));
    byName.put(name, table);
    account.access().add(table.securable());
    table.securable().containers().forEach(account.access()::add);
    table.refreshFrom(first);
    return table;
  }

  public List<SimulatedDynamicTable> all() {
    return List.copyOf(byName.values());
  }

  public SimulatedDynamicTable named(String name) {
    return Optional.ofNullable(byName.get(name))
        .orElseThrow(() -> SqlError.missing(Securable.Kind.DYNAMIC_TABLE.named(name)));
  }
}
