package dev.snowfence.reporting.tables;

import static com.google.common.base.Strings.emptyToNull;
import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.events.Labels;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.topics.RecordKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Stores the label sets and DAG runs of one transaction. Labels are stored once for each warehouse,
 * so that the large tables hold little but numbers. An id is a hash, the same in every database and
 * on every rebuild.
 */
public final class LabelSetWriter {
  /** Bounds the memory. One that is forgotten is merely offered to the database again. */
  private static final int MOST_REMEMBERED = 20_000;

  private static final ImmutableList<String> COLUMNS =
      ImmutableList.of(
          "account",
          "warehouse",
          "workload_kind",
          "workload",
          "workload_name",
          "app",
          "model",
          "node_type",
          "project",
          "target",
          "dag",
          "task",
          "dynamic_table",
          "dashboard",
          "tag",
          "user_name",
          "role_name",
          "extra",
          "schema_name",
          "service",
          "object",
          "database_name");
  private static final int AFTER_RUN = COLUMNS.indexOf("task");

  private static final TableMapping<Map.Entry<List<@Nullable String>, Long>> SETS = sets();
  private static final TableMapping<Map.Entry<String, Long>> RUNS =
      new TableMapping<Map.Entry<String, Long>>("dag_runs", "dag_run_id")
          .with("dag_run_id", Map.Entry::getValue)
          .with("dag_run", Map.Entry::getKey);

  private record Key(
      List<@Nullable String> labels,
      Map<String, String> extra,
      @Nullable String schema,
      SpendScope scope) {}

  /** A label set, with the text that is hashed on either side of a DAG run. */
  private record Known(long id, String before, String after) {}

  /** What stands for some labels in a row. */
  static final class Ids {
    private final Known set;
    private final String dagRun;
    final long dagRunId;

    private Ids(Known set, String dagRun, long dagRunId) {
      this.set = set;
      this.dagRun = dagRun;
      this.dagRunId = dagRunId;
    }

    long labelSet() {
      return set.id;
    }

    /** Of all the labels, with the DAG run. */
    long hash() {
      return dagRun.isEmpty() ? set.id : LabelSetWriter.hash(set.before, dagRun, set.after);
    }
  }

  private final Map<Key, Known> sets = new HashMap<>();
  private final Map<String, Long> runs = new HashMap<>();
  private final List<Map.Entry<List<@Nullable String>, Long>> newSets = new ArrayList<>();
  private final List<Map.Entry<String, Long>> newRuns = new ArrayList<>();

  Ids ids(String account, String warehouse, Labels labels) {
    return ids(account, SpendScope.ofWarehouse(warehouse), labels);
  }

  Ids ids(String account, SpendScope scope, Labels labels) {
    String dagRun = nullToEmpty(labels.getDagRun());
    return new Ids(
        sets.computeIfAbsent(
            new Key(
                cells(account, scope.warehouse(), labels),
                labels.getExtra(),
                labels.getSchemaName(),
                scope),
            this::addSet),
        dagRun,
        dagRun.isEmpty() ? DagRuns.NONE : runs.computeIfAbsent(dagRun, this::addRun));
  }

  /** Writes those that have been given ids since the last call. */
  void store(DatabaseSession session) {
    SETS.insertNew(session, newSets);
    RUNS.insertNew(session, newRuns);
    newSets.clear();
    newRuns.clear();
    if (sets.size() + runs.size() > MOST_REMEMBERED) {
      sets.clear();
      runs.clear();
    }
  }

  private Known addSet(Key key) {
    List<@Nullable String> cells = new ArrayList<>(key.labels);
    cells.add(json(key.extra));
    String before = RecordKeys.of(cells.subList(0, AFTER_RUN).toArray());
    String after = RecordKeys.of(cells.subList(AFTER_RUN, cells.size()).toArray());
    // Only a set that has a schema or a service hashes it, so the others keep their stored ids.
    after += key.schema == null ? "" : '/' + RecordKeys.of(key.schema);
    SpendScope scope = key.scope;
    if (!scope.equals(SpendScope.ofWarehouse(scope.warehouse()))) {
      after += '/' + RecordKeys.of(scope.service(), scope.object(), scope.database());
    }
    cells.addAll(Arrays.asList(key.schema, scope.service(), scope.object(), scope.database()));
    Known set = new Known(hash(before, "", after), before, after);
    newSets.add(Map.entry(cells, set.id));
    return set;
  }

  private long addRun(String name) {
    long id = DagRuns.id(name);
    newRuns.add(Map.entry(name, id));
    return id;
  }

  private static long hash(String before, String dagRun, String after) {
    return Hashing.sha256()
        .hashString(before + "/" + RecordKeys.of(dagRun) + "/" + after, UTF_8)
        .asLong();
  }

  /** In the order of {@link #COLUMNS}, up to the extra labels. An empty label is a missing one. */
  private static List<@Nullable String> cells(String account, String warehouse, Labels labels) {
    return Arrays.asList(
        account,
        warehouse,
        labels.getWorkloadKind().name(),
        emptyToNull(labels.getWorkload()),
        emptyToNull(labels.getWorkloadName()),
        emptyToNull(labels.getApp()),
        emptyToNull(labels.getModel()),
        emptyToNull(labels.getNodeType()),
        emptyToNull(labels.getProject()),
        emptyToNull(labels.getTarget()),
        emptyToNull(labels.getDag()),
        emptyToNull(labels.getTask()),
        emptyToNull(labels.getDynamicTable()),
        emptyToNull(labels.getDashboard()),
        emptyToNull(labels.getTag()),
        emptyToNull(labels.getUser()),
        emptyToNull(labels.getRole()));
  }

  private static TableMapping<Map.Entry<List<@Nullable String>, Long>> sets() {
    TableMapping<Map.Entry<List<@Nullable String>, Long>> table =
        new TableMapping<>("label_sets", "id");
    for (String column : COLUMNS) {
      int index = COLUMNS.indexOf(column);
      table = table.with(column, set -> set.getKey().get(index));
    }
    return table.with("id", Map.Entry::getValue);
  }

  static @Nullable String json(Map<String, String> extra) {
    if (extra.isEmpty()) {
      return null;
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    new TreeMap<>(extra).forEach(json::put);
    return json.toString();
  }
}
