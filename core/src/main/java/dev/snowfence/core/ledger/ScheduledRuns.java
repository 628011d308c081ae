package dev.snowfence.core.ledger;

import dev.snowfence.core.blocks.QueryIds;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.SparseTable;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Origin;
import dev.snowfence.events.TaskRunRow;
import dev.snowfence.state.NameSet;
import dev.snowfence.state.ScheduledRun;
import dev.snowfence.topics.RecordKeys;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which dynamic table or task each query ran for. Those rows name no warehouse, and may come before
 * or after the query's own, under any user.
 */
final class ScheduledRuns {
  private final SparseTable<ScheduledRun> runs;
  private final StateTable<NameSet> warehouses;

  /** Saves reading the store for each query. */
  private final Map<String, Set<String>> listed = new HashMap<>();

  ScheduledRuns(StateTables tables) {
    runs = new SparseTable<>(tables, "scheduled-run", ScheduledRun.class);
    warehouses = tables.open("query-warehouses", NameSet.class);
  }

  /** Takes a RefreshRow or a TaskRunRow. False if it tells nothing new of its query. */
  boolean add(String account, String queryId, Origin origin, Object row) {
    long hour = QueryIds.hourOf(queryId);
    ScheduledRun known = runs.get(account, hour, queryId);
    if (known != null && !RowVersions.beats(origin, row, known.getOrigin(), known.getRow())) {
      return false;
    }
    runs.put(account, hour, queryId, new ScheduledRun(origin, row));
    return !(known != null
        && known.getRow() instanceof TaskRunRow before
        && row instanceof TaskRunRow after
        && before.getTask().equals(after.getTask()));
  }

  @Nullable Object find(String account, String queryId) {
    ScheduledRun run = runs.get(account, QueryIds.hourOf(queryId), queryId);
    return run == null ? null : run.getRow();
  }

  void addWarehouse(ScopeKey warehouse) {
    Set<String> names = warehouses(warehouse.account());
    if (names.add(warehouse.name())) {
      warehouses.put(RecordKeys.of(warehouse.account()), new NameSet(List.copyOf(names)));
    }
  }

  /** Where a row's query may be, in this partition. */
  Set<String> warehouses(String account) {
    return listed.computeIfAbsent(
        account,
        unused -> {
          NameSet known = warehouses.get(RecordKeys.of(account));
          return new LinkedHashSet<>(known == null ? List.of() : known.getNames());
        });
  }
}
