package dev.snowfence.core.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.ledger.TimeSpan;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.state.QuerySample;
import dev.snowfence.state.SampleKey;
import dev.snowfence.state.Series;
import dev.snowfence.state.WarehouseSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what is known of one warehouse beside its spend. */
public final class WarehouseEvidence {
  private static final int MOST_HOURS_KEPT = 16;

  private final EvidenceStore store;
  private final ScopeKey warehouse;
  private final Map<Long, Map<String, QuerySample>> read = new HashMap<>();

  WarehouseEvidence(EvidenceStore store, ScopeKey warehouse) {
    this.store = store;
    this.warehouse = warehouse;
  }

  /** The latest row of SHOW WAREHOUSES. */
  public @Nullable WarehouseSnapshot snapshot() {
    return store.snapshot(warehouse);
  }

  /** Whether SHOW WAREHOUSES saw it burn credits in the hour. */
  public boolean wasSeenBilling(long hour) {
    return store.wasSeenBilling(warehouse, hour);
  }

  /** Who changed it from one hour up to, but not including, another. In time order. */
  public List<WarehouseEventRow> events(long fromHour, long toHour) {
    return store.events(warehouse, fromHour, toHour);
  }

  /** The latest that is known of a query that an hour's summary names, by its id or its alias. */
  public @Nullable QuerySample find(SampleKey key) {
    QuerySample sample = in(key.getHour()).get(key.getQueryId());
    return sample == null ? null : latest(sample, key.getHour());
  }

  /** The series' queries that executed in the hour and have not been seen to end, by id. */
  public List<QuerySample> running(Series series, long hour) {
    return store.samples.wholeIn(warehouse, hour).stream()
        .filter(sample -> sample.getRow().getStatus() == QueryStatus.RUNNING)
        .filter(
            sample ->
                SeriesCatalogue.of(
                        sample.getRow(),
                        requireNonNullElse(
                            sample.getInheritedLabels(), sample.getRow().getLabels()))
                    .contains(series))
        .map(sample -> latest(sample, hour))
        .toList();
  }

  /**
   * While a query runs on, its earlier hours are not summarised again. Its end revises them all.
   */
  private QuerySample latest(QuerySample sample, long hour) {
    QueryRow row = sample.getRow();
    if (row.getStatus() != QueryStatus.RUNNING) {
      return sample;
    }
    long next = Math.max(TimeSpan.of(row).lastHour(), hour + 1);
    QuerySample later = in(next).get(row.getQueryId());
    return later == null ? sample : latest(later, next);
  }

  private Map<String, QuerySample> in(long hour) {
    if (read.size() > MOST_HOURS_KEPT) {
      read.clear();
    }
    return read.computeIfAbsent(hour, unused -> store.samples.in(warehouse, hour));
  }
}
