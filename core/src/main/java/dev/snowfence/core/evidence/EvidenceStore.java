package dev.snowfence.core.evidence;

import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.WarehouseKey;
import dev.snowfence.events.Origin;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.state.HourSamples;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.Nanocredits;
import dev.snowfence.state.QuerySample;
import dev.snowfence.state.QuerySummary;
import dev.snowfence.state.WarehouseSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each warehouse's query samples and meter by hour, and its latest row of SHOW WAREHOUSES. */
public final class EvidenceStore {
  private final StateTable<HourSamples> samples;
  private final StateTable<Nanocredits> observed;
  private final StateTable<WarehouseSnapshot> snapshots;

  public EvidenceStore(StateTables tables) {
    samples = tables.open("samples", HourSamples.class);
    observed = tables.open("observed", Nanocredits.class);
    snapshots = tables.open("shown", WarehouseSnapshot.class);
  }

  public void add(WarehouseKey warehouse, HourSummary hour) {
    String key = warehouse.key(hour.getHour());
    QuerySummary queries = hour.getQueries();
    if (queries != null) {
      samples.put(key, new HourSamples(queries.getSamples()));
    }
    if (hour.getMeter().getObservedNanocredits() > 0) {
      observed.put(key, new Nanocredits(hour.getMeter().getObservedNanocredits()));
    }
  }

  public void add(WarehouseKey warehouse, Origin origin, WarehouseRow row) {
    WarehouseSnapshot last = snapshots.get(warehouse.key());
    if (last == null || origin.getObservedAt().isAfter(last.getAt())) {
      snapshots.put(warehouse.key(), new WarehouseSnapshot(origin.getObservedAt(), row));
    }
  }

  /** A view for reading, which remembers what it has read and so must not outlive a change. */
  public WarehouseEvidence of(WarehouseKey warehouse) {
    return new WarehouseEvidence(this, warehouse);
  }

  List<QuerySample> samples(WarehouseKey warehouse, long hour) {
    HourSamples known = samples.get(warehouse.key(hour));
    return known == null ? List.of() : known.getSamples();
  }

  boolean wasSeenBilling(WarehouseKey warehouse, long hour) {
    return observed.get(warehouse.key(hour)) != null;
  }

  @Nullable WarehouseSnapshot snapshot(WarehouseKey warehouse) {
    return snapshots.get(warehouse.key());
  }
}
