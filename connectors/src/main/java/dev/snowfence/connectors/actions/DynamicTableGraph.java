package dev.snowfence.connectors.actions;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import dev.snowfence.connectors.snowflake.ResultRow;
import dev.snowfence.connectors.snowflake.ScheduledObject;
import dev.snowfence.core.snowflake.Identifiers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each dynamic table reads, and why it is suspended. Tables go by names in three parts. */
public final class DynamicTableGraph {
  private final ActuatorSnowflakeClient live;
  private final SetMultimap<List<String>, List<String>> inputs = LinkedHashMultimap.create();
  private final Map<List<String>, String> reasons = new HashMap<>();

  /** The role sees them, but lacks the privilege to see what they read. */
  private final List<List<String>> inputsHidden = new ArrayList<>();

  public DynamicTableGraph(ActuatorSnowflakeClient live) throws ActionRefusedException {
    this.live = live;
    for (ResultRow row :
        live.rows(
            "SELECT DATABASE_NAME, SCHEMA_NAME, NAME, INPUTS, SCHEDULING_STATE"
                + " FROM TABLE(SNOWFLAKE.INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY())")) {
      List<String> path = ScheduledObject.pathIn(row);
      if (row.text("INPUTS") == null) {
        inputsHidden.add(path);
      }
      for (JsonNode input : ActuatorSnowflakeClient.json(row, "INPUTS")) {
        inputs.put(path, Identifiers.path(input.path("name").asText()));
      }
      reasons.put(
          path,
          ActuatorSnowflakeClient.json(row, "SCHEDULING_STATE").path("reason_code").textValue());
    }
  }

  /** Snowflake's reason code, if the role may see it. */
  @Nullable String whySuspended(List<String> table) {
    return reasons.get(table);
  }

  /** Fails if the role sees a table but not what it reads. */
  public void checkReadersAreKnown() throws ActionRefusedException {
    if (!inputsHidden.isEmpty()) {
      throw ActionRefusedException.failure(
          "The actuator cannot tell whether %s reads it. %s"
              .formatted(
                  Identifiers.quote(inputsHidden.get(0)),
                  live.advice(List.of(ActuatorGrant.toMonitorDynamicTable(inputsHidden.get(0))))));
    }
  }

  /** The tables and all that read them, directly or not, each after those that it reads. */
  public List<List<String>> withDownstream(List<List<String>> tables) {
    SetMultimap<List<String>, List<String>> readers =
        Multimaps.invertFrom(inputs, LinkedHashMultimap.create());
    return upstreamFirst(
        ImmutableList.copyOf(Traverser.<List<String>>forGraph(readers::get).breadthFirst(tables)));
  }

  /** The tables and all that they read, directly or not, each after those that it reads. */
  public List<List<String>> withUpstream(Collection<List<String>> tables) {
    return ImmutableList.copyOf(
        Traverser.<List<String>>forGraph(inputs::get).depthFirstPostOrder(tables));
  }

  List<List<String>> upstreamFirst(Collection<List<String>> tables) {
    return withUpstream(tables).stream().filter(tables::contains).toList();
  }
}
