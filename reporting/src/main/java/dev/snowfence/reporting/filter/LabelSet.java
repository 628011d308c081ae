package dev.snowfence.reporting.filter;

import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.database.ResultCursor;
import dev.snowfence.reporting.tables.DagRuns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A warehouse and the labels that some of its spend is charged to: those that were asked for. */
@SuppressWarnings("EnumOrdinal") // There may be millions, and an array is far smaller than a map.
public final class LabelSet {
  /** A warehouse is known by its account and name. */
  public record Warehouse(String account, String name) {
    public static Warehouse read(ResultCursor row, int column) {
      return new Warehouse(row.textOrEmpty(column), row.textOrEmpty(column + 1));
    }

    // A record's own are several times slower in a short-lived JVM, and these are used for each
    // row.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Warehouse that
          && name.equals(that.name)
          && account.equals(that.account);
    }

    @Override
    public int hashCode() {
      return 31 * account.hashCode() + name.hashCode();
    }
  }

  private static final long NOT_STORED = 0;

  private final long id;
  private final long dagRunId;
  private final Warehouse warehouse;
  private final @Nullable String[] labels;
  private final @Nullable String workloadName;
  private final WorkloadKind kind;
  private List<@Nullable String> others = List.of();

  public LabelSet(long id, Warehouse warehouse, @Nullable String workloadName, WorkloadKind kind) {
    this.id = id;
    this.warehouse = warehouse;
    this.workloadName = workloadName;
    this.kind = kind;
    dagRunId = DagRuns.NONE;
    labels = new String[Dimension.LABELS.size()];
    set(Dimension.ACCOUNT, warehouse.account());
    set(Dimension.WAREHOUSE, warehouse.name());
  }

  /** The same labels in one DAG run. */
  public LabelSet(LabelSet set, long dagRunId) {
    this.dagRunId = dagRunId;
    id = set.id;
    warehouse = set.warehouse;
    workloadName = set.workloadName;
    kind = set.kind;
    labels = set.labels.clone();
    others = set.others;
  }

  /** For metered credits that no query can be charged with. */
  public static LabelSet unlabelled(Warehouse warehouse) {
    LabelSet set = new LabelSet(NOT_STORED, warehouse, null, WorkloadKind.NONE);
    set.set(Dimension.SERVICE, ServiceNames.WAREHOUSES);
    return set;
  }

  public void setOthers(List<@Nullable String> values) {
    others = values;
  }

  /**
   * Of the labels that were asked for and are no dimension, such as team, the one at this place.
   */
  public @Nullable String other(int index) {
    return index < others.size() ? others.get(index) : null;
  }

  public void set(Dimension dimension, @Nullable String value) {
    labels[dimension.ordinal()] = value;
  }

  /** With {@link #dagRunId}, it finds the rows, but only if the query was asked for. */
  public long id() {
    return id;
  }

  public long dagRunId() {
    return dagRunId;
  }

  public boolean isStored() {
    return id != NOT_STORED;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public @Nullable String get(Dimension dimension) {
    return labels[dimension.ordinal()];
  }

  /** Known only if the workload was asked for. */
  public WorkloadKind kind() {
    return kind;
  }

  public @Nullable String workloadName() {
    return workloadName;
  }
}
