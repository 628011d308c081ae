package dev.snowfence.connectors.poller.position;

import com.google.common.collect.Iterables;
import dev.snowfence.events.NameSpan;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.events.WarehouseNames;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps work under one name when its warehouse is renamed. The ledger knows a warehouse by name, so
 * a row that came again under a new one would count twice.
 */
public final class WarehouseNameHistory {
  private final PositionCache<WarehouseNames> positionCache;
  private @Nullable Set<String> listed;

  WarehouseNameHistory(PositionCache<WarehouseNames> positionCache) {
    this.positionCache = positionCache;
  }

  /** Before the first poll, learns the names that imported history is stored under. */
  void seedIfEmpty(String account, TopicClients log) {
    if (!positionCache.all().isEmpty()) {
      return;
    }
    Map<String, WarehouseHour> stored = new HashMap<>();
    try (TopicReader<WarehouseHour> reader = log.reader(Topics.WAREHOUSE_HOURS)) {
      reader.readAvailable(TopicReader.latest(stored, hour -> hour.getAccount().equals(account)));
    }
    List<WarehouseHour> hours = new ArrayList<>(stored.values());
    hours.sort(Comparator.comparing(WarehouseHour::getHour));
    for (WarehouseHour hour : hours) {
      String name = hour.getWarehouse();
      // An hour whose meter row has not come has no id.
      String id = hour.getWarehouseId() == null ? idOf(name) : hour.getWarehouseId();
      of(id, name, hour.getHour(), hour.getHour().plus(Duration.ofHours(1)).minusMillis(1));
    }
  }

  /** The names that SHOW WAREHOUSES lists now. */
  public void areListed(Set<String> names) {
    listed = names;
  }

  /** The name for work that Snowflake shows under {@code shown}, from its start to its end. */
  public String of(@Nullable String id, String shown, Instant start, Instant end) {
    // Pseudo-warehouses may share the id 0.
    if (id == null || id.equals("0") || shown.isEmpty()) {
      return shown;
    }
    WarehouseNames known = positionCache.get(id);
    List<NameSpan> spans = new ArrayList<>(known == null ? List.of() : known.getNames());
    String name =
        spans.stream()
            .filter(span -> !start.isAfter(span.getUntil()))
            .findFirst()
            .map(NameSpan::getName)
            .orElse(shown);
    // A query that ran across a rename must not claim newer work for the name that it began under.
    Instant until = listed == null || listed.contains(shown) ? end : start;
    NameSpan last = Iterables.getLast(spans, null);
    if (name.equals(shown) && (last == null || until.isAfter(last.getUntil()))) {
      if (last != null && last.getName().equals(shown)) {
        spans.remove(spans.size() - 1);
      }
      spans.add(new NameSpan(shown, until));
      positionCache.put(id, new WarehouseNames(id, spans));
    }
    return name;
  }

  /** For the live function, whose rows have no id: the warehouse last seen under that name. */
  public @Nullable String idOf(String shown) {
    return positionCache.all().stream()
        .filter(names -> latest(names).getName().equals(shown))
        .max(Comparator.comparing(names -> latest(names).getUntil()))
        .map(WarehouseNames::getWarehouseId)
        .orElse(null);
  }

  public Optional<String> latestOf(@Nullable String id) {
    return Optional.ofNullable(id).map(positionCache::get).map(names -> latest(names).getName());
  }

  private static NameSpan latest(WarehouseNames names) {
    return names.getNames().get(names.getNames().size() - 1);
  }
}
