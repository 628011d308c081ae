package dev.snowfence.reporting.advice.usage;

import com.google.common.collect.ImmutableSortedSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One workload on one warehouse.
 *
 * @param id the unique name, or null for queries with no label at all
 * @param table the dynamic table that it refreshes
 */
public record WarehouseWorkload(
    AccountUsage account,
    WarehouseUsage warehouse,
    @Nullable String id,
    String name,
    boolean isDbt,
    boolean isModel,
    @Nullable String target,
    @Nullable String table,
    List<String> rolesSeen) {
  // There is one of each, and a record's own methods are slow in a short-lived JVM.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WarehouseWorkload that
        && warehouse.equals(that.warehouse)
        && Objects.equals(id, that.id);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(id);
  }

  /** Those that it has run as. */
  public Set<String> roles() {
    return ImmutableSortedSet.copyOf(rolesSeen);
  }

  void runsAs(String role) {
    if (!rolesSeen.contains(role)) {
      rolesSeen.add(role);
    }
  }

  /** Opens a sentence, since a model's name alone does not tell its targets apart. */
  public String where() {
    return "On " + warehouse.name() + (target == null ? "" : ", for target " + target);
  }
}
