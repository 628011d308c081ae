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
import dev.snowfence.reporting.database.DictionaryTable;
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
 * so that the large tables hold little but numbers. Ids are known once it has been stored. A hash
 * is the same in every database.
 */
public final class LabelSetWriter {
  /** Bounds the memory. One that is forgotten is merely offered to the database again. */
  private static final int MOST_REMEMBERED = 20_000;

  private static final ImmutableList<String> COLUMNS =
      ImmutableList.of(
          "hash",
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
  private static final int AFTER_RUN = COLUMNS.indexOf("task") - 1;

  private record Key(
      List<@Nullable String> labels,
      Map<String, String> extra,
      @Nullable String schema,
      SpendScope scope) {}

  /** A label set, with the text that is hashed on either side of a DAG run. */
  private record Known(DictionaryTable.Entry entry, long hash, String before, String after) {}

  /** What stands for some labels in a row. */
  record Ids(Known set, String dagRun, DictionaryTable.@Nullable Entry run) {
    long labelSet() {
      return set.entry.id();
    }

    long dagRunId() {
      return run == null ? DagRuns.NONE : run.id();
    }

    /** Of all the labels, with the DAG run. It only gives rows a fixed order, so 32 bits do. */
    long hash() {
      return (dagRun.isEmpty() ? set.hash : LabelSetWriter.hash(set.before, dagRun, set.after))
          >> 32;
    }
  }

  private final DictionaryTable setTable = new DictionaryTable("label_sets", "id", COLUMNS);
  private final DictionaryTable runTable =
      new DictionaryTable("dag_runs", "dag_run_id", List.of("hash", "dag_run"));
  private final Map<Key, Known> sets = new HashMap<>();
  private final Map<String, DictionaryTable.Entry> runs = new HashMap<>();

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
        dagRun.isEmpty() ? null : runs.computeIfAbsent(dagRun, this::addRun));
  }

  /** Finds or makes the ids of those that have been asked for since the last call. */
  void store(DatabaseSession session) {
    setTable.store(session);
    runTable.store(session);
  }

  void boundMemory() {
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
    long hash = hash(before, "", after);
    List<@Nullable Object> row = new ArrayList<>(List.of(hash));
    row.addAll(cells);
    row.addAll(Arrays.asList(key.schema, scope.service(), scope.object(), scope.database()));
    return new Known(setTable.entry(row), hash, before, after);
  }

  private DictionaryTable.Entry addRun(String name) {
    return runTable.entry(List.of(DagRuns.hash(name), name));
  }

  private static long hash(String before, String dagRun, String after) {
    return Hashing.sha256()
        .hashString(before + "/" + RecordKeys.of(dagRun) + "/" + after, UTF_8)
        .asLong();
  }

  /**
   * In the order of {@link #COLUMNS}, from the account to the extra labels. An empty label is a
   * missing one.
   */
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

  static @Nullable String json(Map<String, String> extra) {
    if (extra.isEmpty()) {
      return null;
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    new TreeMap<>(extra).forEach(json::put);
    return json.toString();
  }
}
