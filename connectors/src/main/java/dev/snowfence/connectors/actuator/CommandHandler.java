package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.actions.ActionRefusedException.refusal;
import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.CommandResult;
import dev.snowfence.connectors.actions.QueryCancellation;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.actions.WarehouseSuspension;
import dev.snowfence.connectors.actions.acceleration.AccelerationShutoff;
import dev.snowfence.connectors.actions.dynamictables.DynamicTableCheck;
import dev.snowfence.connectors.actions.dynamictables.DynamicTableSuspension;
import dev.snowfence.connectors.actions.dynamictables.TargetLagIncrease;
import dev.snowfence.connectors.actions.tasks.TaskSuspension;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Command;
import dev.snowfence.events.Outcome;
import dev.snowfence.text.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes a command through the gates to its outcome.
 *
 * @param live null when the actuator has no user, and so every warehouse is in dry run
 */
record CommandHandler(
    ArmingSettings arming,
    SafetyGates gates,
    AuditTrailWriter audit,
    @Nullable ActuatorSnowflakeClient live) {

  void handle(Command command) {
    if (command.getAccount().equals(gates.settings().account())
        && audit.trail().latest(command.getId()).isEmpty()) {
      decide(command, null);
    }
  }

  void approve(ActionRequest request) throws ActionRefusedException {
    ActionRecord latest = audit.trail().namedBy(request);
    Command command = latest.getWaiting();
    if (command == null) {
      throw refusal(
          "The command is not waiting. It is %s: %s"
              .formatted(Text.word(latest.getOutcome()), latest.getReason()));
    }
    // An approver's own configuration may allow less than the one that made the command wait.
    if (!arming.permit(command).isArmedFor(command.getAction())) {
      throw refusal(
          "This configuration does not arm %s for that action, so the command is still waiting. Approve it with the --config that the service runs with."
              .formatted(
                  command.getWarehouse().isEmpty()
                      ? command.getLabels().getTask()
                      : command.getWarehouse()));
    }
    decide(command, request);
  }

  /** Turns down the waiting commands that have expired, or whose work is now expected. */
  void closeWaiting() {
    for (ActionRecord waiting : audit.trail().open(Outcome.WAITING)) {
      Instant expiry = requireNonNull(waiting.getEndsAt());
      if (!audit.now().isBefore(expiry)) {
        audit.write(
            closing(waiting),
            CommandResult.refused(
                "Nobody approved it before it expired at " + Text.time(expiry) + "."));
      } else {
        gates
            .expectations()
            .refusal(requireNonNull(waiting.getWaiting()), audit.now())
            .ifPresent(why -> audit.write(closing(waiting), CommandResult.refused(why)));
      }
    }
  }

  /** The step after a waiting one that will never be carried out. */
  static ActionRecord.Builder closing(ActionRecord waiting) {
    return ActionRecord.newBuilder(waiting)
        .setWaiting(null)
        .setEndsAt(null)
        .setStatements(List.of());
  }

  private void decide(Command command, @Nullable ActionRequest approval) {
    ActionRecord.Builder step =
        ActionRecord.newBuilder()
            .setCommandId(command.getId())
            .setIncidentId(command.getIncidentId())
            .setWarehouse(command.getWarehouse())
            .setAction(command.getAction())
            .setArming(arming.describe(command))
            .setTarget(command.getWarehouse());
    if (approval != null) {
      step.setRequestId(approval.getId())
          .setAskedBy(approval.getAskedBy())
          .setVerified(approval.getVerified());
    }
    try {
      SnowflakeAction.Commanded action = action(command);
      step.setTarget(action.target());
      gates.check(command, action.target(), audit::now);
      if (arming.permit(command).mode() == Mode.DRY_RUN) {
        audit.write(
            step.setStatements(action.statements()),
            new CommandResult(
                    Outcome.DRY_RUN,
                    command.getWarehouse().isEmpty()
                        ? "Not armed for this task."
                        : "Not armed for this warehouse.")
                .and(command.getReason()));
      } else {
        proceed(command, action, step, approval);
      }
    } catch (ActionRefusedException refused) {
      audit.write(step, refused.result());
    }
  }

  private void proceed(
      Command command,
      SnowflakeAction action,
      ActionRecord.Builder step,
      @Nullable ActionRequest approval)
      throws ActionRefusedException {
    WarehousePermission permit = arming.permit(command);
    ActionPlan plan = action.plan(requireNonNull(live));
    // Snowflake may be slow to answer, and meanwhile the command may expire or be called off.
    gates.check(command, step.getTarget(), audit::now);
    if (permit.mode() == Mode.APPROVAL && approval == null && !plan.sql().isEmpty()) {
      Instant expiry = SafetyGates.expiry(command);
      audit.write(
          step.setStatements(plan.sql()).setWaiting(command).setEndsAt(expiry),
          new CommandResult(Outcome.WAITING, plan.effect())
              .and(command.getReason())
              .and(
                  "To go ahead, before %s: snowfence approve %s"
                      .formatted(Text.time(expiry), command.getId())));
    } else {
      audit.act(step, action, plan, live, command.getReason());
    }
  }

  private SnowflakeAction.Commanded action(Command command) throws ActionRefusedException {
    DynamicTableCheck table = new DynamicTableCheck(command, arming.protection());
    return switch (command.getAction()) {
      case CANCEL_QUERIES -> new QueryCancellation(command, arming.protection());
      case SUSPEND_DYNAMIC_TABLE -> new DynamicTableSuspension(table, audit.now());
      case SUSPEND_TASK -> new TaskSuspension(command, arming, audit.now());
      case DISABLE_ACCELERATION ->
          new AccelerationShutoff(command, arming.protection(), audit.now());
      case RAISE_TARGET_LAG -> new TargetLagIncrease(table, audit.trail().inForce(), audit.now());
      case SUSPEND_WAREHOUSE, HOLD_WAREHOUSE -> {
        Optional<ActionRecord> standing = audit.trail().holdOn(command.getWarehouse());
        yield new WarehouseSuspension(
            command, arming, standing.map(ActionRecord::getEarlier).orElse(null), audit.now());
      }
      case UNDO, RELEASE, APPROVE, STOP, RESUME, RETRY, UNKNOWN ->
          throw refusal("This is not an action that can be commanded.");
    };
  }
}
