package dev.snowfence.connectors.actuator;

import com.google.common.base.Suppliers;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.CommandResult;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.core.policy.ActionPolicy;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.IncidentState;
import dev.snowfence.events.Outcome;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.text.Text;
import dev.snowfence.topics.Topics;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Lets the policy ask again for what was not carried out. Nothing old is carried out: the policy
 * needs fresh proof for its new command, and that passes every gate.
 */
record RetryHandler(
    ArmingSettings arming, AuditTrailWriter audit, ActionRequestLog requestLog, TopicClients log) {
  private static final String NEXT =
      "A new command follows at the next poll that sees the waste going on.";

  void retry(ActionRequest request, ActionRecord.Builder step) throws ActionRefusedException {
    String incident = audit.trail().namedBy(request).getIncidentId();
    ActionRecord command =
        audit
            .trail()
            .lastCommandOf(incident)
            .orElseThrow(() -> ActionRefusedException.refusal(AuditTrail.NO_SUCH_COMMAND));
    ActionRefusedException.refuseIfPresent(refusal(command, openIncidents()));
    audit.write(about(command, step), CommandResult.done(NEXT));
  }

  /** Arming takes a restart, so a new actuator looks for dry runs that it is armed for. */
  void retryNewlyArmed() {
    Supplier<Set<String>> open = Suppliers.memoize(this::openIncidents);
    for (ActionRecord command : audit.trail().lastCommands()) {
      if (command.getOutcome() == Outcome.DRY_RUN
          && isArmed(command)
          && audit.trail().latest(command.getCommandId() + ActionPolicy.RETRY_SUFFIX).isEmpty()
          && refusal(command, open.get()).isEmpty()) {
        audit.write(
            about(command, ActionRecord.newBuilder()),
            CommandResult.done("It has been armed since its dry run.").and(NEXT));
      }
    }
  }

  private Optional<String> refusal(ActionRecord command, Set<String> openIncidents) {
    if (command.getOutcome() == Outcome.DONE || command.getOutcome() == Outcome.WAITING) {
      return Optional.of(
          "The incident's last command, %s, is %s."
              .formatted(command.getCommandId(), Text.word(command.getOutcome())));
    }
    if (!openIncidents.contains(command.getIncidentId())) {
      return Optional.of("The incident is over.");
    }
    if (!isArmed(command)) {
      return Optional.of(
          "%s is in dry run. Arm it and restart the service, which then asks again by itself."
              .formatted(command.getTarget()));
    }
    return audit
        .trail()
        .overrulingOf(command.getIncidentId())
        .map(undo -> undo.getAskedBy() + " has taken the incident over.")
        .or(requestLog::stop);
  }

  private boolean isArmed(ActionRecord command) {
    Mode mode =
        command.getWarehouse().isEmpty()
            ? arming.modeOfTask(command.getTarget())
            : arming.permit(command.getWarehouse()).mode();
    return mode != Mode.DRY_RUN;
  }

  private Set<String> openIncidents() {
    return log.readLatest(Topics.INCIDENTS, each -> each.getState() == IncidentState.OPEN).keySet();
  }

  private static ActionRecord.Builder about(ActionRecord command, ActionRecord.Builder step) {
    return step.setCommandId(command.getCommandId() + ActionPolicy.RETRY_SUFFIX)
        .setAction(Action.RETRY)
        .setIncidentId(command.getIncidentId())
        .setWarehouse(command.getWarehouse())
        .setTarget(command.getTarget());
  }
}
