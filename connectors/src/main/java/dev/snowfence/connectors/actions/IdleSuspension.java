package dev.snowfence.connectors.actions;

import dev.snowfence.connectors.snowflake.ShownWarehouse;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.core.suspension.EarlySuspension;
import dev.snowfence.events.SuspendCommand;
import java.time.Instant;
import java.util.List;

/** A routine suspend of an idle warehouse. It leaves nothing in force, so it has no undo. */
public record IdleSuspension(SuspendCommand command) implements SnowflakeAction {
  @Override
  public List<ActuatorGrant> grants() {
    return ActuatorGrant.onWarehouse(command.getWarehouse(), false);
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    return plan(live.warehouse(command.getWarehouse()));
  }

  /** It asks SHOW WAREHOUSES alone, since a look at the queries would wake a warehouse. */
  public ActionPlan plan(ShownWarehouse shown) throws ActionRefusedException {
    WarehouseSuspension.checkType(shown);
    Instant resumedOn = shown.resumedOn();
    if (!shown.resumesItself()) {
      throw ActionRefusedException.refusal("Its auto-resume is off, so the next query would fail.");
    }
    if (!shown.state().equals("STARTED")) {
      throw ActionRefusedException.refusal("Its state is " + shown.state() + " now.");
    }
    if (shown.isBusy()) {
      throw ActionRefusedException.refusal("It is busy again.");
    }
    if (resumedOn == null
        || resumedOn.plusMillis(EarlySuspension.MINIMUM_MS).isAfter(command.getIssuedAt())) {
      throw ActionRefusedException.refusal("It has not had its billed minute since its resume.");
    }
    return ActionPlan.of(
        "Suspended.", List.of(WarehouseSuspension.alter(command.getWarehouse(), "SUSPEND")));
  }

  @Override
  public CommandResult carryOut(ActionPlan plan, ActuatorSnowflakeClient live) {
    try {
      send(plan.statements().get(0), live);
      return CommandResult.done(plan.effect());
    } catch (SnowflakeException e) {
      return e.cannotSuspend()
          ? CommandResult.refused("Its state changed first. " + e.getMessage())
          : CommandResult.failed(live.explain(e, grants()));
    }
  }
}
