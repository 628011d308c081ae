package dev.snowfence.connectors.notifier;

import com.google.common.io.Closer;
import dev.snowfence.core.policy.ActionStatuses;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionStatus;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Command;
import dev.snowfence.events.Incident;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Follows the commands and the audit trail, so that a message can say how its incident's stand. */
final class ActionFollower {
  /** A page waits no longer for the actuator's answer, or for the alert that follows that. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  /** What is older is not worth a wait, as after a restart. */
  private static final Duration RECENT = Duration.ofMinutes(2);

  private record Wait(String commandId, Instant until) {}

  private final TopicReader<Command> commands;
  private final TopicReader<ActionRecord> actions;
  private final Map<String, Command> lastCommands = new HashMap<>();
  private final Map<String, Map<String, ActionRecord>> stepsByWarehouse = new HashMap<>();
  private final Map<String, Wait> waits = new HashMap<>();

  ActionFollower(TopicClients log, Closer closer) {
    commands = closer.register(log.reader(Topics.COMMANDS));
    actions = closer.register(log.reader(Topics.ACTIONS));
  }

  /** Sees each command that came with an alert. A dead actuator's transaction holds nothing up. */
  void catchUp() {
    commands.readToEnd(TopicReader.values(this::learn));
    actions.readAvailable(TopicReader.values(this::learn));
  }

  void follow() {
    commands.poll(Duration.ZERO, TopicReader.values(this::learn));
    actions.poll(Duration.ZERO, TopicReader.values(this::learn));
  }

  private void learn(Command command) {
    lastCommands.put(command.getIncidentId(), command);
  }

  private void learn(ActionRecord step) {
    Map<String, ActionRecord> steps = steps(step.getAccount(), step.getWarehouse());
    steps.remove(step.getCommandId());
    steps.put(step.getCommandId(), step);
  }

  private Map<String, ActionRecord> steps(String account, String warehouse) {
    return stepsByWarehouse.computeIfAbsent(
        RecordKeys.of(account, warehouse), key -> new LinkedHashMap<>());
  }

  /** Oldest first. A finding has none. */
  List<ActionStatus> statuses(Alert alert, Instant now) {
    Incident incident = alert.getIncident();
    if (incident == null) {
      return List.of();
    }
    Map<String, ActionRecord> steps = steps(incident.getAccount(), incident.getWarehouse());
    List<ActionStatus> statuses =
        new ArrayList<>(new ActionStatuses(steps.values(), now).of(incident.getId()));
    Command last = lastCommands.get(incident.getId());
    if (last != null && !steps.containsKey(last.getId())) {
      statuses.add(ActionStatuses.unanswered(last));
    }
    return statuses;
  }

  /**
   * An alert, its command's outcome and the alert about that come seconds apart. A short wait makes
   * them one message.
   */
  boolean isWorthWaiting(Alert alert, Instant now) {
    Command command = lastCommands.get(alert.getSubjectId());
    if (command == null || !expectsMore(command, alert, now)) {
      waits.remove(alert.getSubjectId());
      return false;
    }
    Wait wait =
        waits.merge(
            alert.getSubjectId(),
            new Wait(command.getId(), now.plus(LONGEST_WAIT)),
            (begun, next) -> begun.commandId.equals(next.commandId) ? begun : next);
    return now.isBefore(wait.until);
  }

  private boolean expectsMore(Command command, Alert alert, Instant now) {
    ActionRecord step = steps(command.getAccount(), command.getWarehouse()).get(command.getId());
    if (now.isAfter((step == null ? command.getIssuedAt() : step.getAt()).plus(RECENT))) {
      return false;
    }
    return step == null
        || switch (step.getOutcome()) {
          case STARTED -> true;
          case WAITING, DONE -> alert.getAt().isBefore(step.getAt());
          case DRY_RUN, REFUSED, FAILED -> false;
        };
  }
}
