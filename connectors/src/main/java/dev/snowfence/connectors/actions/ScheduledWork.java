package dev.snowfence.connectors.actions;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import dev.snowfence.connectors.snowflake.ScheduledObject;
import dev.snowfence.connectors.snowflake.ShownDynamicTable;
import dev.snowfence.connectors.snowflake.ShownTask;
import dev.snowfence.core.snowflake.Identifiers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The dynamic tables and tasks that need a warehouse, as far as the actuator's role sees them.
 *
 * @param tasks with those that they run after, since a task's failures suspend its graph's root
 * @param hiddenTasks predecessors that the role cannot see
 */
record ScheduledWork(
    List<ShownDynamicTable> tables, List<ShownTask> tasks, List<List<String>> hiddenTasks) {

  static ScheduledWork on(String warehouse, VisibleDynamicTables all)
      throws ActionRefusedException {
    List<ShownDynamicTable> tables =
        all.shown().values().stream()
            .filter(table -> table.warehouses().contains(warehouse))
            .toList();
    List<ShownTask> shown =
        all.live().rows("SHOW TASKS IN ACCOUNT").stream().map(ShownTask::new).toList();
    SetMultimap<List<String>, List<String>> predecessors = LinkedHashMultimap.create();
    for (ShownTask task : shown) {
      for (JsonNode name : ActuatorSnowflakeClient.json(task.row(), "PREDECESSORS")) {
        predecessors.put(task.path(), Identifiers.path(name.asText()));
      }
    }
    List<List<String>> here =
        shown.stream()
            .filter(t -> t.warehouses().contains(warehouse))
            .map(ShownTask::path)
            .toList();
    Set<List<String>> needed =
        ImmutableSet.copyOf(Traverser.<List<String>>forGraph(predecessors::get).breadthFirst(here));
    List<ShownTask> tasks = shown.stream().filter(task -> needed.contains(task.path())).toList();
    Set<List<String>> seen = ImmutableSet.copyOf(tasks.stream().map(ShownTask::path).iterator());
    return new ScheduledWork(
        tables, tasks, needed.stream().filter(path -> !seen.contains(path)).toList());
  }

  List<ScheduledObject> all() {
    return Stream.<ScheduledObject>concat(tables.stream(), tasks.stream()).toList();
  }

  /** The roles for which Snowflake ran this many of the queries, and that own nothing in sight. */
  List<String> hiddenOwners(List<ActuatorSnowflakeClient.Query> queries, int least) {
    Map<String, Long> runs =
        queries.stream()
            .filter(query -> ScheduledObject.SYSTEM.equals(query.user()) && query.role() != null)
            .collect(groupingBy(ActuatorSnowflakeClient.Query::role, TreeMap::new, counting()));
    runs.values().removeIf(count -> count < least);
    runs.keySet().removeIf(role -> all().stream().anyMatch(seen -> role.equals(seen.owner())));
    return List.copyOf(runs.keySet());
  }
}
