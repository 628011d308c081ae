package dev.snowfence.reporting.advice.usage;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedSet;
import dev.snowfence.events.WorkloadKind;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What starts queries on a warehouse: a DAG, one user's dbt runs, or any other workload. */
public final class QueryInitiator {
  /** The kind and the unique name, which is empty for queries with no label at all. */
  record Key(WorkloadKind kind, String id) {
    static Key of(
        WorkloadKind kind, @Nullable String workload, @Nullable String dag, @Nullable String user) {
      if (dag != null) {
        return new Key(WorkloadKind.DAG_TASK, dag);
      }
      String id = kind == WorkloadKind.DBT_NODE ? user : workload;
      return new Key(kind, id == null ? "" : id);
    }

    // A record's own are several times slower in a short-lived JVM, and there is a key for each
    // tag.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that && kind == that.kind && id.equals(that.id);
    }

    @Override
    public int hashCode() {
      return id.hashCode();
    }
  }

  private final Key key;
  private final String name;
  final BusySpans.Builder work = new BusySpans.Builder();
  private final Supplier<BusySpans> busy = Suppliers.memoize(work::build);

  boolean hasRun;

  public ImmutableSortedSet<String> users = ImmutableSortedSet.of();
  public ImmutableSortedSet<String> roles = ImmutableSortedSet.of();

  QueryInitiator(Key key, String name) {
    this.key = key;
    this.name = name;
  }

  Key key() {
    return key;
  }

  public String name() {
    return name;
  }

  public WorkloadKind kind() {
    return key.kind;
  }

  public boolean isSnowflakeTask() {
    return key.id.startsWith("snowflake_task:");
  }

  /** Snowfence's own polling, which {@code report overhead} accounts for. */
  public boolean isSnowfence() {
    return key.id.startsWith("tag:snowfence:");
  }

  /** When each of its queries executed. Empty for a dynamic table, whose refreshes are apart. */
  public BusySpans busy() {
    return busy.get();
  }

  /** Opens a sentence. */
  public String describe() {
    String runAs = users.isEmpty() ? "" : ", run as " + String.join(" and ", users) + ",";
    return switch (key.kind) {
      case USER -> "User " + name;
      case DBT_NODE -> "The dbt job of " + name;
      default -> name + (users.size() > 2 ? "" : runAs);
    };
  }
}
