package dev.snowfence.connectors.exports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.hash.Hashing;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Gives a warehouse's hour one name in all of an import's files. They differ if some were exported
 * before a rename, or if one view shows the past under the new name and another does not.
 */
public final class WarehouseRenames {
  private final Map<String, NavigableMap<Instant, String>> idsByName = new HashMap<>();

  /** Each name holds up to and including its hour. */
  private final Map<String, NavigableMap<Instant, String>> namesById = new HashMap<>();

  private final Map<String, NavigableMap<Instant, String>> shownNamesById = new HashMap<>();
  private final Table<String, Integer, Instant> lastHoursByFile = HashBasedTable.create();
  private final Table<String, Instant, Long> leastHashes = HashBasedTable.create();
  private final Map<String, String> namesByQuery = new HashMap<>();

  /** For a name, the one under which some of its queries came first. */
  private final Map<String, String> firstNames = new HashMap<>();

  /** Takes every row before any is named, if {@link Exports#mayHideARename} says so. */
  public void examine(ExportedRowIdentity work) {
    String name = work.warehouse();
    if (name.isEmpty()) {
      return;
    }
    lastHoursByFile.row(name).merge(work.file(), work.hour(), Comparators::max);
    if (work.warehouseId() != null) {
      idsByName.computeIfAbsent(name, key -> new TreeMap<>()).put(work.hour(), work.warehouseId());
      shownNamesById
          .computeIfAbsent(work.warehouseId(), key -> new TreeMap<>())
          .putIfAbsent(work.hour(), name);
    }
    if (work.queryId() != null) {
      // A few queries of each hour are kept, one of them the same in whatever order a file is.
      long hash = Hashing.farmHashFingerprint64().hashString(work.queryId(), UTF_8).asLong();
      if (leastHashes.row(name).merge(work.hour(), hash, Math::min) == hash) {
        String first = namesByQuery.computeIfAbsent(work.queryId(), key -> name);
        if (!first.equals(name) && !name.equals(firstNames.get(first))) {
          firstNames.putIfAbsent(name, first);
        }
      }
    }
  }

  /** A row that lacks its warehouse's id or name takes what the other files have for it. */
  public ExportedRowIdentity identified(ExportedRowIdentity work) {
    NavigableMap<Instant, String> names = shownNamesById.get(work.warehouseId());
    if (work.warehouse().isEmpty() && names != null) {
      return work.withName(
          requireNonNullElse(names.ceilingEntry(work.hour()), names.lastEntry()).getValue());
    }
    NavigableMap<Instant, String> ids = idsByName.get(work.warehouse());
    return work.warehouseId() != null || ids == null
        ? work
        : work.withId(requireNonNullElse(ids.floorEntry(work.hour()), ids.firstEntry()).getValue());
  }

  /** Work up to the last hour that has been seen under a name goes under that name. */
  public String nameOf(ExportedRowIdentity work) {
    ExportedRowIdentity whole = identified(work);
    String name = byQueries(whole).orElse(whole.warehouse());
    String id = whole.warehouseId();
    if (id == null || name.isEmpty()) {
      return name;
    }
    NavigableMap<Instant, String> names = namesById.computeIfAbsent(id, key -> new TreeMap<>());
    if (names.ceilingKey(work.hour()) == null) {
      names.put(work.hour(), name);
    }
    return requireNonNull(names.ceilingEntry(work.hour())).getValue();
  }

  /** Where ids are missing, the first name holds as far as the files reach that have only it. */
  private Optional<String> byQueries(ExportedRowIdentity work) {
    return Optional.ofNullable(firstNames.get(work.warehouse()))
        .filter(first -> !idsByName.containsKey(first) || !idsByName.containsKey(work.warehouse()))
        .filter(
            first ->
                lastHoursByFile.row(first).entrySet().stream()
                    .filter(last -> !lastHoursByFile.contains(work.warehouse(), last.getKey()))
                    .anyMatch(last -> !last.getValue().isBefore(work.hour())));
  }
}
