package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.actions.ActionRefusedException.refusal;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.CommandResult;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.actions.WarehouseRestoration;
import dev.snowfence.connectors.actions.acceleration.AccelerationRestoration;
import dev.snowfence.connectors.actions.dynamictables.DynamicTableResumption;
import dev.snowfence.connectors.actions.dynamictables.TargetLagRestoration;
import dev.snowfence.connectors.actions.tasks.TaskResumption;
import dev.snowfence.core.policy.ActionStatuses;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Outcome;
import dev.snowfence.text.Text;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Undoes actions, and releases them at their deadlines. No gate stands in the way of putting things
 * back.
 */
record UndoHandler(AuditTrailWriter audit, @Nullable ActuatorSnowflakeClient live) {
  private static final Duration RETRY = Duration.ofMinutes(5);

  void undo(ActionRequest request, ActionRecord.Builder step) throws ActionRefusedException {
    ActionRecord action = audit.trail().namedBy(request);
    about(action, step);
    checkReversible(action);
    String overruled = "Snowfence takes no further action on this incident.";
    if (action.getOutcome() == Outcome.WAITING) {
      audit.write(step, CommandResult.done("Turned the waiting command down.").and(overruled));
      audit.write(
          CommandHandler.closing(action)
              .setAskedBy(request.getAskedBy())
              .setVerified(request.getVerified()),
          CommandResult.refused(
              "Turned down by %s."
                  .formatted(ActionStatuses.name(request.getAskedBy(), request.getVerified()))));
    } else if (action.getAction() == Action.CANCEL_QUERIES) {
      audit.write(
          step,
          CommandResult.done("A cancelled query cannot be brought back: run it again.")
              .and(overruled));
    } else if (action.getEarlier() == null) {
      audit.write(step, CommandResult.done("The command changed nothing.").and(overruled));
    } else {
      restore(step, restoration(action, true), overruled);
    }
  }

  private void checkReversible(ActionRecord action) throws ActionRefusedException {
    String id = action.getCommandId();
    ActionRecord reversal = audit.trail().reversalOf(id).orElse(null);
    if (reversal != null) {
      throw refusal(
          "It was already reversed at %s, by %s."
              .formatted(Text.time(reversal.getAt()), reversal.getCommandId()));
    }
    if (!ActionStatuses.isCommanded(action.getAction())) {
      throw refusal("Only an action that policy commanded can be undone.");
    }
    if (action.getOutcome() == Outcome.DRY_RUN || action.getOutcome() == Outcome.REFUSED) {
      throw refusal("The command was not carried out, so there is nothing to undo.");
    }
    Optional<String> last = audit.trail().standingFor(action).map(ActionRecord::getCommandId);
    if (action.getEarlier() != null && !last.equals(Optional.of(id))) {
      throw refusal(
          "A later action on the same target has replaced it."
              + last.map(" To reverse that: snowfence undo %s"::formatted).orElse(""));
    }
  }

  /**
   * The latest first, as a raised lag may stand in the way of putting an earlier one back. A
   * release that fails is tried again, or the action would last for ever.
   */
  void releaseExpired() {
    for (ActionRecord action : Lists.reverse(audit.trail().inForce())) {
      ActionDeadlines.of(action).ifPresent(deadline -> releaseIfDue(action, deadline));
    }
  }

  private void releaseIfDue(ActionRecord action, Instant deadline) {
    String id = action.getCommandId() + "-release";
    Instant due =
        audit
            .trail()
            .latest(id)
            .filter(tried -> tried.getAction() == Action.RELEASE && tried.getUndoes() != null)
            .map(tried -> tried.getAt().plus(RETRY))
            .orElse(deadline);
    if (!audit.now().isBefore(due)) {
      ActionRecord.Builder step =
          ActionRecord.newBuilder().setCommandId(id).setAction(Action.RELEASE);
      about(action, step);
      String what = requireNonNull(action.getEarlier()).getHeld() ? "hold" : "action";
      restore(
          step,
          restoration(action, false),
          "The %s expired at %s.".formatted(what, Text.time(deadline)));
    }
  }

  private SnowflakeAction restoration(ActionRecord action, boolean asked) {
    return switch (action.getAction()) {
      case RAISE_TARGET_LAG ->
          new TargetLagRestoration(requireNonNull(action.getEarlier()).getLags());
      case SUSPEND_DYNAMIC_TABLE -> new DynamicTableResumption(action, asked, audit.now());
      case SUSPEND_TASK -> new TaskResumption(action, asked);
      case DISABLE_ACCELERATION -> new AccelerationRestoration(action);
      default -> new WarehouseRestoration(action, asked, audit.now());
    };
  }

  private static void about(ActionRecord action, ActionRecord.Builder step) {
    step.setIncidentId(action.getIncidentId())
        .setWarehouse(action.getWarehouse())
        .setTarget(action.getTarget())
        .setUndoes(action.getCommandId());
  }

  private void restore(ActionRecord.Builder step, SnowflakeAction restoration, String why) {
    if (live == null) {
      audit.write(
          step,
          CommandResult.failed("The actuator has no Snowflake user. Set actuator.user again."));
      return;
    }
    try {
      audit.act(step, restoration, restoration.plan(live), live, why);
    } catch (ActionRefusedException refused) {
      audit.write(step, refused.result());
    }
  }
}
