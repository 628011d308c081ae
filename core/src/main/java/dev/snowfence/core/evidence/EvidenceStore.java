package dev.snowfence.core.evidence;

import com.google.common.base.Strings;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Origin;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourEvents;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.Nanocredits;
import dev.snowfence.state.WarehouseSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Each warehouse's query samples, meter and events by hour, and its latest row of SHOW WAREHOUSES.
 */
public final class EvidenceStore {
  private static final Comparator<WarehouseEventRow> IN_ORDER =
      Comparator.comparing(WarehouseEventRow::getAt)
          .thenComparing(WarehouseEventRow::getEvent)
          .thenComparing(row -> Strings.nullToEmpty(row.getUser()));

  private final StateTable<HourEvents> events;
  final SampleStore samples;
  private final StateTable<Nanocredits> observed;
  private final StateTable<WarehouseSnapshot> snapshots;

  public EvidenceStore(StateTables tables) {
    samples = new SampleStore(tables);
    events = tables.open("events", HourEvents.class);
    observed = tables.open("observed", Nanocredits.class);
    snapshots = tables.open("shown", WarehouseSnapshot.class);
  }

  public void add(ScopeKey warehouse, DaySummary day) {
    samples.add(warehouse, day);
    for (HourSummary hour : day.getHours()) {
      long credits = hour.getMeter().getObservedNanocredits();
      if (credits > 0) {
        observed.put(warehouse.key(hour.getHour()), new Nanocredits(credits));
      }
    }
  }

  public void add(ScopeKey warehouse, Origin origin, WarehouseRow row) {
    WarehouseSnapshot last = snapshots.get(warehouse.key());
    if (last == null || origin.getObservedAt().isAfter(last.getAt())) {
      snapshots.put(warehouse.key(), new WarehouseSnapshot(origin.getObservedAt(), row));
    }
  }

  /** A script may resize a warehouse for every job, so only an hour's first and last are kept. */
  public void add(ScopeKey warehouse, WarehouseEventRow event) {
    String key = warehouse.key(EpochHours.of(event.getAt()));
    HourEvents known = events.get(key);
    NavigableSet<WarehouseEventRow> kept = new TreeSet<>(IN_ORDER);
    kept.addAll(known == null ? List.of() : known.getEvents());
    kept.add(event);
    List<WarehouseEventRow> alike =
        kept.stream().filter(each -> each.getEvent() == event.getEvent()).toList();
    if (alike.size() > 2) {
      kept.remove(alike.get(1));
    }
    events.put(key, new HourEvents(List.copyOf(kept)));
  }

  /** A view for reading, which remembers what it has read and so must not outlive a change. */
  public WarehouseEvidence of(ScopeKey warehouse) {
    return new WarehouseEvidence(this, warehouse);
  }

  List<WarehouseEventRow> events(ScopeKey warehouse, long fromHour, long toHour) {
    return events.range(warehouse.key(fromHour), warehouse.key(toHour)).stream()
        .flatMap(hour -> hour.value().getEvents().stream())
        .toList();
  }

  boolean wasSeenBilling(ScopeKey warehouse, long hour) {
    return observed.get(warehouse.key(hour)) != null;
  }

  @Nullable WarehouseSnapshot snapshot(ScopeKey warehouse) {
    return snapshots.get(warehouse.key());
  }
}
