package dev.snowfence.core.ledger;

import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.AutoSuspendSetting;
import dev.snowfence.events.Origin;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseSetup;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Publishes each warehouse's state and settings when they change. A heartbeat is no change. */
public final class WarehouseStates {
  private static final int SETTINGS_KEPT = 100;

  private final StateTable<WarehouseState> states;
  private final Publisher publisher;

  public WarehouseStates(StateTables tables, Publisher publisher) {
    states = tables.open("state", WarehouseState.class);
    this.publisher = publisher;
  }

  public void add(ScopeKey warehouse, Origin origin, WarehouseRow row) {
    WarehouseState.Builder state = known(warehouse);
    if (isLater(origin, state.getShownSince()) && !row.equals(state.getShown())) {
      state.setAutoSuspendHistory(with(state.getAutoSuspendHistory(), origin, row));
      save(warehouse, state.setShown(row).setShownSince(origin.getObservedAt()).build());
    }
  }

  public void add(ScopeKey warehouse, Origin origin, WarehouseSetup setup) {
    WarehouseState.Builder state = known(warehouse);
    if (isLater(origin, state.getSetupReadAt())) {
      save(warehouse, state.setSetup(setup).setSetupReadAt(origin.getObservedAt()).build());
    }
  }

  private static List<AutoSuspendSetting> with(
      List<AutoSuspendSetting> history, Origin origin, WarehouseRow row) {
    Long seconds = row.getAutoSuspendSeconds();
    if (row.getState().equals("GONE")
        || (!history.isEmpty()
            && Objects.equals(history.get(history.size() - 1).getSeconds(), seconds))) {
      return history;
    }
    return Stream.concat(
            history.stream().skip(history.size() < SETTINGS_KEPT ? 0 : 1),
            Stream.of(new AutoSuspendSetting(origin.getObservedAt(), seconds)))
        .toList();
  }

  /** Its latest row of SHOW WAREHOUSES, or null if this partition has none. */
  public @Nullable WarehouseRow shown(ScopeKey warehouse) {
    return known(warehouse).getShown();
  }

  private static boolean isLater(Origin origin, @Nullable Instant known) {
    return known == null || origin.getObservedAt().isAfter(known);
  }

  private WarehouseState.Builder known(ScopeKey warehouse) {
    WarehouseState state = states.get(warehouse.key());
    return state == null
        ? WarehouseState.newBuilder()
            .setAccount(warehouse.account())
            .setWarehouse(warehouse.name())
            .setAutoSuspendHistory(List.of())
        : WarehouseState.newBuilder(state);
  }

  private void save(ScopeKey warehouse, WarehouseState state) {
    states.put(warehouse.key(), state);
    publisher.publish(Topics.WAREHOUSES, warehouse.key(), state);
  }
}
