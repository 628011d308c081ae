package dev.snowfence.connectors.actions.acceleration;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.snowflake.ShownWarehouse;
import dev.snowfence.events.ActionRecord;
import java.util.List;
import java.util.Objects;

/** Turns query acceleration on again. The action is recorded as lasting only where it was on. */
public record AccelerationRestoration(ActionRecord action) implements SnowflakeAction {
  @Override
  public List<ActuatorGrant> grants() {
    return ActuatorGrant.onWarehouse(action.getWarehouse(), true);
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    List<String> enable = List.of(AccelerationShutoff.set(action.getWarehouse(), "TRUE"));
    ShownWarehouse warehouse = live.find(action.getWarehouse()).orElse(null);
    if (warehouse == null) {
      return ActionPlan.nothing("The warehouse is gone, or the actuator can no longer see it.")
          .leaving(enable);
    }
    if (!Objects.equals(
        warehouse.createdOn(), requireNonNull(action.getEarlier()).getCreatedOn())) {
      return ActionPlan.nothing("Left as it is: the warehouse has been replaced since.");
    }
    return warehouse.accelerates() || warehouse.isAdaptive()
        ? ActionPlan.nothing("Left as it is: query acceleration is on already.")
        : ActionPlan.of("Turned query acceleration on again.", enable);
  }
}
