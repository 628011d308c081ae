package dev.snowfence.core.history;

import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.state.WarehouseName;
import dev.snowfence.topics.RecordKeys;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every name under which an account has spent, and since when. They stay in memory too. */
final class WarehouseNames {
  private static final long NEVER = Long.MAX_VALUE;

  private final StateTable<WarehouseName> table;
  private final Map<String, SortedMap<String, WarehouseName>> byAccount = new HashMap<>();

  WarehouseNames(StateTables tables) {
    table = tables.open("names", WarehouseName.class);
  }

  /** Notes that it has spent on a day. With no id, it keeps the one that it has. */
  void add(ScopeKey warehouse, @Nullable String id, long day) {
    SortedMap<String, WarehouseName> names = byKey(warehouse.account());
    WarehouseName known = names.get(warehouse.key());
    WarehouseName name =
        new WarehouseName(
            warehouse.name(),
            id == null && known != null ? known.getId() : id,
            Math.min(day, firstDay(warehouse)));
    if (known == null || !name.equals(known)) {
      names.put(warehouse.key(), name);
      table.put(warehouse.key(), name);
    }
  }

  Collection<WarehouseName> of(String account) {
    return byKey(account).values();
  }

  /** Nothing is stored for an earlier day. The greatest number if it has never spent. */
  long firstDay(ScopeKey warehouse) {
    WarehouseName known = byKey(warehouse.account()).get(warehouse.key());
    return known == null ? NEVER : known.getFirstDay();
  }

  long firstDay(String account) {
    return of(account).stream().mapToLong(WarehouseName::getFirstDay).min().orElse(NEVER);
  }

  private SortedMap<String, WarehouseName> byKey(String account) {
    return byAccount.computeIfAbsent(
        account,
        unused -> {
          SortedMap<String, WarehouseName> names = new TreeMap<>();
          table.under(RecordKeys.of(account)).forEach(row -> names.put(row.key(), row.value()));
          return names;
        });
  }
}
