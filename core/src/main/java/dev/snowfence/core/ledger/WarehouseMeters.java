package dev.snowfence.core.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Source;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.state.MeterHour;
import dev.snowfence.state.WarehouseSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** What warehouses burned: by Snowflake's meter, and sooner by SHOW WAREHOUSES. */
public final class WarehouseMeters {
  /** Two heartbeats. Past that the poller was away, and nothing is known of the gap. */
  public static final Duration SNAPSHOT_HOLDS = Duration.ofMinutes(10);

  private static final MeterHour UNREAD = new MeterHour();

  private final StateTable<MeterHour> hours;
  private final StateTable<WarehouseSnapshot> snapshots;
  private final DirtyHours marks;

  public WarehouseMeters(StateTables tables, DirtyHours marks) {
    hours = tables.open("meter", MeterHour.class);
    snapshots = tables.open("snapshot", WarehouseSnapshot.class);
    this.marks = marks;
  }

  public MeterHour in(ScopeKey warehouse, long hour) {
    return requireNonNullElse(hours.get(warehouse.key(hour)), UNREAD);
  }

  public void add(ScopeKey warehouse, Origin origin, MeterRow row) {
    long hour = EpochHours.of(row.getHour());
    MeterHour known = in(warehouse, hour);
    Origin knownOrigin = known.getOrigin();
    MeterRow knownRow = known.getRow();
    boolean wins = RowVersions.beats(origin, row, knownOrigin, knownRow, WarehouseMeters::size);
    long due =
        RowVersions.due(
            known.getPolledDueMs(),
            origin,
            Source.WAREHOUSE_METERING_HISTORY,
            EpochHours.start(hour + 1));
    hours.put(
        warehouse.key(hour),
        new MeterHour(
            wins ? origin : knownOrigin,
            wins ? row : knownRow,
            known.getObservedNanocredits(),
            known.getBusyNanocredits(),
            due));
    if (wins && !Objects.equals(row, knownRow)) {
      marks.mark(origin.getWriter(), warehouse, hour, 0);
    }
  }

  /** Cloud services come later than compute, so two versions may differ only in them. */
  private static long size(MeterRow row) {
    return row.getComputeNanocredits() + row.getCloudNanocredits();
  }

  /** The warehouse burned at its last snapshot's rate until this one. */
  public void add(ScopeKey warehouse, Origin origin, WarehouseRow row) {
    Instant now = origin.getObservedAt();
    WarehouseSnapshot last = snapshots.get(warehouse.key());
    if (last != null && !now.isAfter(last.getAt())) {
      return;
    }
    snapshots.put(warehouse.key(), new WarehouseSnapshot(now, row));
    if (last == null || now.isAfter(last.getAt().plus(SNAPSHOT_HOLDS))) {
      return;
    }
    long perSecond =
        last.getRow().getNanocreditsPerHour() * last.getRow().getStartedClusters() / 3600;
    TimeSpan span = new TimeSpan(last.getAt().toEpochMilli(), now.toEpochMilli());
    for (long hour = span.firstHour(); perSecond > 0 && hour <= span.lastHour(); hour++) {
      long burned = perSecond * span.within(hour).millis() / 1000;
      MeterHour known = in(warehouse, hour);
      hours.put(
          warehouse.key(hour),
          new MeterHour(
              known.getOrigin(),
              known.getRow(),
              known.getObservedNanocredits() + burned,
              known.getBusyNanocredits() + (last.getRow().getRunning() > 0 ? burned : 0),
              RowVersions.due(known.getPolledDueMs(), origin, Source.SHOW_WAREHOUSES, now)));
      marks.mark(origin.getWriter(), warehouse, hour, 0);
    }
  }
}
