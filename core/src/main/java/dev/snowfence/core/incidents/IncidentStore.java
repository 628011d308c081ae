package dev.snowfence.core.incidents;

import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.state.StoredIncident;
import dev.snowfence.state.Watch;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stores incidents in the order of their starts, and publishes the incidents that change. */
final class IncidentStore {
  /** Past any hour that a row can have. */
  private static final long LAST_HOUR = 400_000_000;

  private final StateTable<StoredIncident> store;
  private final StateTable<Watch> watches;
  private final Publisher publisher;

  IncidentStore(StateTables tables, Publisher publisher) {
    store = tables.open("incident", StoredIncident.class);
    watches = tables.open("watch", Watch.class);
    this.publisher = publisher;
  }

  List<String> watched(String account) {
    return watches.under(RecordKeys.of(account)).stream()
        .map(row -> row.value().getWarehouse())
        .toList();
  }

  /** The incidents that started at or after an hour, and all that are still watched. */
  WarehouseIncidentSet open(ScopeKey warehouse, long since) {
    return new WarehouseIncidentSet(warehouse, since);
  }

  final class WarehouseIncidentSet {
    private final ScopeKey warehouse;
    private final @Nullable Watch watch;
    private final Map<String, StoredIncident> stored = new LinkedHashMap<>();

    private WarehouseIncidentSet(ScopeKey warehouse, long since) {
      this.warehouse = warehouse;
      watch = watches.get(warehouse.key());
      long from = watch == null ? since : Math.min(since, watch.getHour());
      store
          .range(warehouse.key(from), warehouse.key(LAST_HOUR))
          .forEach(row -> stored.put(row.key(), row.value()));
    }

    List<TrackedIncident> incidents() {
      return new ArrayList<>(stored.values().stream().map(TrackedIncident::new).toList());
    }

    void replaceWith(List<TrackedIncident> incidents) {
      for (TrackedIncident each : incidents) {
        String key = warehouse.key(each.startHour(), each.incident.getId());
        StoredIncident known = stored.remove(key);
        StoredIncident revised = each.stored();
        if (!Objects.equals(revised, known)) {
          store.put(key, revised);
        }
        if (known == null || !known.getIncident().equals(each.incident)) {
          publisher.publish(Topics.INCIDENTS, each.incident.getId(), each.incident);
        }
      }
      stored.forEach(
          (key, gone) -> {
            store.delete(key);
            publisher.publish(Topics.INCIDENTS, gone.getIncident().getId(), null);
          });
      Watch now =
          incidents.stream()
              .filter(TrackedIncident::needsWatching)
              .map(TrackedIncident::startHour)
              .min(Long::compare)
              .map(hour -> new Watch(warehouse.name(), hour))
              .orElse(null);
      if (now == null && watch != null) {
        watches.delete(warehouse.key());
      } else if (now != null && !Objects.equals(now, watch)) {
        watches.put(warehouse.key(), now);
      }
    }
  }
}
