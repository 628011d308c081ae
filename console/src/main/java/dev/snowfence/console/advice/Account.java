package dev.snowfence.console.advice;

import com.google.common.base.Suppliers;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that advice on one account rests on. */
final class Account {
  /** A target lag from SHOW DYNAMIC TABLES. Its seconds are null for DOWNSTREAM. */
  record ShownLag(String warehouse, String table, @Nullable Long seconds, long readAt) {}

  final String name;
  final Map<String, Warehouse> warehouses = new TreeMap<>();

  /** The statements of models, and any that spilled to remote storage, by workload. */
  final Map<String, List<Run>> statements = new TreeMap<>();

  /** By the parts of the table's name. */
  final Map<List<String>, ShownLag> lags = new LinkedHashMap<>();

  private final Supplier<Optional<Range<Long>>> metered = Suppliers.memoize(this::spanOfMeters);

  boolean hasSetup;

  /** Null if SHOW RESOURCE MONITORS has not been read. */
  @Nullable Boolean monitorSeen;

  Account(String name) {
    this.name = name;
  }

  Warehouse warehouse(String warehouse) {
    return warehouses.computeIfAbsent(warehouse, Warehouse::new);
  }

  void add(Run statement) {
    String workload = statement.workload().id();
    if (workload != null) {
      statements.computeIfAbsent(workload, key -> new ArrayList<>()).add(statement);
    }
  }

  /** Empty if no query executed. */
  Optional<Period> period() {
    Spans.Builder covered = new Spans.Builder();
    warehouses
        .values()
        .forEach(one -> covered.addAll(one.busy().joined(Period.LONGEST_SILENCE_MS)));
    return Optional.of(covered.build().joined(Period.LONGEST_SILENCE_MS))
        .filter(spans -> spans.count() > 0)
        .map(Period::new);
  }

  /** From the meter's first hour up to its last, which may be partial and is left out. */
  Optional<Range<Long>> metered() {
    return metered.get();
  }

  private Optional<Range<Long>> spanOfMeters() {
    return warehouses.values().stream()
        .filter(one -> !one.meter.isEmpty())
        .map(one -> Range.closedOpen(one.meter.firstKey(), one.meter.lastKey()))
        .reduce(Range::span);
  }
}
