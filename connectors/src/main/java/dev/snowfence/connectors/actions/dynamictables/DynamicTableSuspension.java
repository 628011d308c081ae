package dev.snowfence.connectors.actions.dynamictables;

import static java.util.stream.Collectors.joining;

import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.actions.VisibleDynamicTables;
import dev.snowfence.connectors.snowflake.ShownDynamicTable;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.EarlierSettings;
import java.time.Instant;
import java.util.List;

/** Suspends a dynamic table, for less time than its sources keep their changes. */
public record DynamicTableSuspension(DynamicTableCheck check, Instant now)
    implements SnowflakeAction.Commanded {
  @Override
  public String target() {
    return Identifiers.write(check.path());
  }

  @Override
  public List<String> statements() {
    return List.of(VisibleDynamicTables.alter(check.path(), "SUSPEND"));
  }

  @Override
  public List<ActuatorGrant> grants() {
    return ActuatorGrant.onDynamicTable(check.path());
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    List<ShownDynamicTable> tables = check.affected(live);
    if (tables.isEmpty()) {
      return ActionPlan.nothing("Already suspended.");
    }
    String downstream = tables.stream().skip(1).map(ShownDynamicTable::name).collect(joining(", "));
    return ActionPlan.lasting(
        downstream.isEmpty()
            ? "No dynamic table that the actuator can see reads it."
            : "Suspending it also stops %s.".formatted(downstream),
        statements(),
        EarlierSettings.newBuilder().setCreatedOn(tables.get(0).createdOn()).build(),
        VisibleDynamicTables.mustResumeBy(tables, now));
  }
}
