package dev.snowfence.connectors.exports;

import com.google.common.hash.Hashing;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.Origin;
import dev.snowfence.topics.RecordKeys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Holds back the rows of the views that give a fact in parts, and sums each file's when all are
 * read. Equal rows count once, and two files' sums are rival versions, so files may overlap.
 */
final class FilePartSums {
  private record Group(UsageView view, Origin origin) {}

  /** By a hash of each row's cells. */
  private final Map<Group, Map<Long, UsageFact>> parts = new LinkedHashMap<>();

  /** Returns false for a fact that is whole as it is. */
  boolean take(UsageView view, UsageFact fact, ViewRow row, Origin origin) {
    if (!view.definition().sumsParts()) {
      return false;
    }
    String cells = RecordKeys.of(view.exportColumns().stream().map(row::text).toArray());
    parts
        .computeIfAbsent(new Group(view, origin), unused -> new LinkedHashMap<>())
        .put(Hashing.farmHashFingerprint64().hashUnencodedChars(cells).asLong(), fact);
    return true;
  }

  void forEachSum(BiConsumer<UsageFact, Origin> sums) {
    parts.forEach(
        (group, rows) ->
            group
                .view
                .definition()
                .summed(List.copyOf(rows.values()))
                .forEach(sum -> sums.accept(sum, group.origin)));
  }
}
