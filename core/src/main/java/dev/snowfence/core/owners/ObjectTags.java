package dev.snowfence.core.owners;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.snowfence.events.ObjectTagRow;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tags of each account's latest reading. Rows may be added in any order. */
public final class ObjectTags {
  /** A dropped object keeps its tags, so that its past spend keeps its owner. */
  private static final Comparator<ObjectTagRow> PRECEDENCE =
      Comparator.comparing(
              (ObjectTagRow row) -> requireNonNullElse(row.getDroppedAt(), Instant.MAX))
          .thenComparing(ObjectTagRow::getTag);

  private record Reading(Instant at, ListMultimap<String, ObjectTagRow> byObject) {}

  private final Map<String, Reading> readings = new HashMap<>();

  public void add(String account, Instant observedAt, ObjectTagRow row) {
    Reading latest = readings.get(account);
    if (latest == null || latest.at.isBefore(observedAt)) {
      latest = new Reading(observedAt, ArrayListMultimap.create());
      readings.put(account, latest);
    }
    if (latest.at.equals(observedAt)) {
      latest.byObject.put(row.getObject(), row);
    }
  }

  @Nullable String value(@Nullable String account, TagLabel label, @Nullable String object) {
    Reading latest = readings.get(account);
    return latest == null || object == null
        ? null
        : latest.byObject.get(object).stream()
            .filter(label::matches)
            .max(PRECEDENCE)
            .map(ObjectTagRow::getValue)
            .orElse(null);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectTags that && readings.equals(that.readings);
  }

  @Override
  public int hashCode() {
    return readings.hashCode();
  }
}
