package dev.snowfence.reporting.spend;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.LabelSet.Warehouse;
import dev.snowfence.reporting.filter.Ownership;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.tables.DagRuns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The labels behind the ids in the rows that load a filter's days. Ids whose wanted labels are the
 * same give the same object, so that their rows can be summed by it.
 */
public final class LabelIndex {
  /** Fewer are read sooner than the hourly costs can say which are in use. */
  private static final int FEW = 20_000;

  private static final class Entry {
    final LabelSet labels;
    final List<@Nullable String> ownedBy;

    Entry(LabelSet labels, List<@Nullable String> ownedBy) {
      this.labels = labels;
      this.ownedBy = ownedBy;
    }
  }

  private final SpendFilter filter;
  private final Supplier<List<Sql>> hours;
  private final Set<Dimension> dimensions;
  private final List<String> otherLabels;
  private final @Nullable Ownership ownership;
  private final boolean separatesDagRuns;
  private final boolean namesWorkloads;
  private final Map<Long, Entry> entries = new HashMap<>();
  private final Map<Entry, Map<Long, LabelSet>> inRuns = new HashMap<>();
  private final Map<Map.Entry<Entry, String>, Entry> inServices = new HashMap<>();
  private final Map<Long, String> dagRuns = new HashMap<>();
  private final Map<Warehouse, LabelSet> unlabelled = new HashMap<>();
  private final Map<Map.Entry<String, SpendScope>, LabelSet> ofScopes = new HashMap<>();

  /** Has the filter's own dimensions too. Text is slow to read, so ask for little. */
  public LabelIndex(DatabaseSession session, Set<Dimension> wanted, SpendFilter filter) {
    this(session, wanted, List.of(), filter, filter.onWarehouse(), true);
  }

  /** Quicker, as it reads a workload's readable name and kind only if the filter needs them. */
  public static LabelIndex ofDimensions(
      DatabaseSession session, Set<Dimension> wanted, SpendFilter filter) {
    boolean namesWorkloads = filter.dimensions().contains(Dimension.WORKLOAD);
    return new LabelIndex(session, wanted, List.of(), filter, filter.onWarehouse(), namesWorkloads);
  }

  static LabelIndex ofAllWarehouses(
      DatabaseSession session,
      Set<Dimension> wanted,
      List<String> otherLabels,
      SpendFilter filter) {
    return new LabelIndex(session, wanted, otherLabels, filter, Sql.ALWAYS, true);
  }

  private LabelIndex(
      DatabaseSession session,
      Set<Dimension> wanted,
      List<String> otherLabels,
      SpendFilter filter,
      Sql warehouses,
      boolean namesWorkloads) {
    this.otherLabels = otherLabels;
    this.filter = filter;
    hours = Suppliers.memoize(() -> new MeterCoverage(session).hoursToLoad(filter));
    dimensions = Sets.immutableEnumSet(Sets.union(wanted, filter.dimensions()));
    this.namesWorkloads = namesWorkloads && has(Dimension.WORKLOAD);
    ownership = has(Dimension.OWNER) ? filter.ownership() : null;
    boolean namesRuns = has(Dimension.DAG_RUN) || (ownership != null && ownership.looksAtDagRun());
    separatesDagRuns = namesRuns || readsQueries();
    readSets(session, Sql.all(List.of(warehouses, used(session, "label_sets", "id", "label_set"))));
    if (namesRuns) {
      session.scan(
          Sql.of("SELECT dag_run_id, dag_run FROM dag_runs WHERE")
              .then(used(session, "dag_runs", "dag_run_id", "dag_run_id")),
          row -> dagRuns.put(row.number(1), row.textOrEmpty(2)));
    }
  }

  private Sql used(DatabaseSession session, String table, String id, String column) {
    Sql some =
        Sql.of("SELECT COUNT(*) FROM (SELECT 1 FROM " + table + " LIMIT " + FEW + ") AS few");
    return filter.coversAllTime() || session.number(some) < FEW
        ? Sql.ALWAYS
        : Sql.of(id + " IN (SELECT " + column + " FROM hourly_costs WHERE")
            .then(Sql.any(hours()))
            .then(")");
  }

  private void readSets(DatabaseSession session, Sql where) {
    List<Dimension> labels =
        Dimension.STORED.stream()
            .filter(label -> label.compareTo(Dimension.WAREHOUSE) > 0 && has(label))
            .toList();
    List<String> columns = new ArrayList<>(List.of("account", "warehouse"));
    labels.forEach(label -> columns.add(label.column()));
    if (namesWorkloads) {
      columns.addAll(List.of("workload_name", "workload_kind"));
    }
    otherLabels.forEach(label -> columns.add(Ownership.column(label)));
    if (ownership != null) {
      columns.addAll(ownership.columns());
    }
    Map<List<@Nullable String>, Entry> alike = new HashMap<>();
    session.scan(
        Sql.of("SELECT " + String.join(", ", columns) + ", id FROM label_sets WHERE").then(where),
        row -> {
          List<@Nullable String> cells = row.texts(columns.size());
          long id = row.number(columns.size() + 1);
          entries.put(
              id,
              readsQueries()
                  ? entry(id, labels, cells)
                  : alike.computeIfAbsent(cells, unused -> entry(id, labels, cells)));
        });
  }

  private Entry entry(long id, List<Dimension> labels, List<@Nullable String> cells) {
    Warehouse named = new Warehouse(requireNonNull(cells.get(0)), requireNonNull(cells.get(1)));
    Warehouse warehouse = unlabelled(named).warehouse();
    int next = 2 + labels.size();
    LabelSet set =
        namesWorkloads
            ? new LabelSet(
                id,
                warehouse,
                cells.get(next),
                WorkloadKind.valueOf(requireNonNull(cells.get(next + 1))))
            : new LabelSet(id, warehouse, null, WorkloadKind.NONE);
    for (int i = 0; i < labels.size(); i++) {
      set.set(labels.get(i), cells.get(2 + i));
    }
    if (!otherLabels.isEmpty()) {
      List<@Nullable String> others = new ArrayList<>();
      int first = namesWorkloads ? next + 2 : next;
      otherLabels.forEach(
          label -> others.add(Ownership.valueIn(cells.get(first + others.size()), label)));
      set.setOthers(others);
    }
    if (ownership == null) {
      return new Entry(set, List.of());
    }
    List<@Nullable String> ownedBy =
        cells.subList(cells.size() - ownership.columns().size(), cells.size());
    set.set(Dimension.OWNER, ownership.of(ownedBy, null));
    return new Entry(set, ownedBy);
  }

  /** Whether the hourly costs are too coarse for what is asked. */
  public boolean readsQueries() {
    return has(Dimension.QUERY) || has(Dimension.PATTERN);
  }

  public boolean has(Dimension dimension) {
    return dimensions.contains(dimension);
  }

  /** Conditions on the hours whose labels are here, in time order. */
  List<Sql> hours() {
    return hours.get();
  }

  SpendFilter filter() {
    return filter;
  }

  /**
   * Null for a set of another warehouse than the filter names. One with no costs in its days may be
   * null.
   */
  @Nullable LabelSet get(long labelSet, long dagRunId) {
    Entry entry = entries.get(labelSet);
    return entry == null ? null : labels(entry, dagRunId);
  }

  /** The labels of what the same queries used of another service, which may have another owner. */
  @Nullable LabelSet get(long labelSet, long dagRunId, String service) {
    Entry entry = entries.get(labelSet);
    return entry == null
        ? null
        : labels(
            inServices.computeIfAbsent(
                Map.entry(entry, service), unused -> inService(entry, service)),
            dagRunId);
  }

  private Entry inService(Entry entry, String service) {
    LabelSet set = new LabelSet(entry.labels, DagRuns.NONE);
    set.set(Dimension.SERVICE, service);
    List<@Nullable String> ownedBy = new ArrayList<>(entry.ownedBy);
    if (ownership != null && ownership.columns().contains(Dimension.SERVICE.column())) {
      ownedBy.set(ownership.columns().indexOf(Dimension.SERVICE.column()), service);
      set.set(Dimension.OWNER, ownership.of(ownedBy, null));
    }
    return new Entry(set, ownedBy);
  }

  private LabelSet labels(Entry entry, long dagRunId) {
    return separatesDagRuns && dagRunId != DagRuns.NONE
        ? inRuns
            .computeIfAbsent(entry, unused -> new HashMap<>())
            .computeIfAbsent(dagRunId, id -> inRun(entry, id))
        : entry.labels;
  }

  /** Null unless the filter accepts these labels. */
  public @Nullable LabelSet accepted(long labelSet, long dagRunId) {
    LabelSet labels = get(labelSet, dagRunId);
    return labels != null && filter.accepts(labels) ? labels : null;
  }

  private LabelSet inRun(Entry entry, long dagRunId) {
    LabelSet set = new LabelSet(entry.labels, dagRunId);
    String dagRun = dagRuns.get(dagRunId);
    set.set(Dimension.DAG_RUN, dagRun);
    if (ownership != null && ownership.looksAtDagRun()) {
      set.set(Dimension.OWNER, ownership.of(entry.ownedBy, dagRun));
    }
    return set;
  }

  /** For metered credits that no query can be charged with. */
  LabelSet unlabelled(Warehouse warehouse) {
    return unlabelled.computeIfAbsent(
        warehouse, key -> create(key.account(), SpendScope.ofWarehouse(key.name())));
  }

  /** The same for any service. */
  LabelSet unlabelled(String account, SpendScope scope) {
    return ofScopes.computeIfAbsent(Map.entry(account, scope), unused -> create(account, scope));
  }

  private LabelSet create(String account, SpendScope scope) {
    LabelSet set = LabelSet.unlabelled(new Warehouse(account, scope.warehouse()));
    set.set(Dimension.SERVICE, scope.service());
    set.set(Dimension.OBJECT, scope.object());
    set.set(Dimension.DATABASE, scope.database());
    set.set(Dimension.OWNER, ownership == null ? null : ownership.of(account, scope));
    return set;
  }
}
