package dev.snowfence.reporting.advice.usage;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that advice on one account rests on. */
public final class AccountUsage {
  /** A target lag from SHOW DYNAMIC TABLES. Its seconds are null for DOWNSTREAM. */
  public record ShownLag(String warehouse, String table, @Nullable Long seconds, long readAt) {}

  public final String name;
  public final Map<String, WarehouseUsage> warehouses = new TreeMap<>();

  /** The statements of models, and any that spilled to remote storage, by workload. */
  public final Map<String, List<RunProfile>> statements = new TreeMap<>();

  /** By the parts of the table's name. */
  public final Map<List<String>, ShownLag> lags = new LinkedHashMap<>();

  private final Supplier<Optional<Range<Long>>> metered = Suppliers.memoize(this::spanOfMeters);

  private final Supplier<SetMultimap<String, WarehouseUsage>> warehousesByUser =
      Suppliers.memoize(this::warehousesByUser);
  private final CausedSpend spend;

  public boolean hasSetup;

  /** Null if SHOW RESOURCE MONITORS has not been read. */
  public @Nullable Boolean monitorSeen;

  AccountUsage(String name, CausedSpend spend) {
    this.name = name;
    this.spend = spend;
  }

  public CausedSpend.Amounts causedBy(WarehouseUsage warehouse, QueryInitiator source) {
    return spend.of(name, warehouse, source);
  }

  /** Otherwise the user's default warehouse may be another, whose work must not move. */
  public boolean usesOnly(String user, WarehouseUsage warehouse) {
    return warehousesByUser.get().get(user).equals(Set.of(warehouse));
  }

  private SetMultimap<String, WarehouseUsage> warehousesByUser() {
    SetMultimap<String, WarehouseUsage> used = HashMultimap.create();
    for (WarehouseUsage warehouse : warehouses.values()) {
      warehouse.sources().forEach(one -> one.users.forEach(user -> used.put(user, warehouse)));
    }
    return used;
  }

  WarehouseUsage warehouse(String warehouse) {
    return warehouses.computeIfAbsent(warehouse, WarehouseUsage::new);
  }

  void add(RunProfile statement) {
    String workload = statement.workload().id();
    if (workload != null) {
      statements.computeIfAbsent(workload, key -> new ArrayList<>()).add(statement);
    }
  }

  /** Empty if no query executed. */
  public Optional<UsagePeriod> period() {
    BusySpans.Builder covered = new BusySpans.Builder();
    warehouses
        .values()
        .forEach(one -> covered.addAll(one.busy().joined(UsagePeriod.LONGEST_SILENCE_MS)));
    return Optional.of(covered.build().joined(UsagePeriod.LONGEST_SILENCE_MS))
        .filter(spans -> spans.count() > 0)
        .map(UsagePeriod::new);
  }

  /** From the meter's first hour up to its last, which may be partial and is left out. */
  public Optional<Range<Long>> metered() {
    return metered.get();
  }

  private Optional<Range<Long>> spanOfMeters() {
    return warehouses.values().stream()
        .filter(one -> !one.meter.isEmpty())
        .map(one -> Range.closedOpen(one.meter.firstKey(), one.meter.lastKey()))
        .reduce(Range::span);
  }
}
