package dev.snowfence.connectors.actuator;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.core.policy.ActionStatuses;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Outcome;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one account's audit trail says so far. It is all that the actuator remembers. */
public final class AuditTrail {
  static final String NO_SUCH_COMMAND = "There is no such command.";
  private static final Set<Action> REVERSALS = Set.of(Action.UNDO, Action.RELEASE);

  /**
   * What an action changes. A table's lag and its suspension are put back separately. A plain
   * suspend does not replace a hold, whose release has still to resume what the hold stopped.
   */
  private record Setting(String target, Action changedBy) {
    static Setting of(ActionRecord step) {
      boolean holds = step.getEarlier() != null && step.getEarlier().getHeld();
      return new Setting(step.getTarget(), holds ? Action.HOLD_WAREHOUSE : step.getAction());
    }
  }

  private final Map<String, ActionRecord> latest = new HashMap<>();
  private final Map<String, ActionRecord> lastCommands = new LinkedHashMap<>();
  private final Set<String> answered = new HashSet<>();
  private final Map<String, ActionRecord> open = new LinkedHashMap<>();
  private final List<ActionRecord> intents = new ArrayList<>();

  /** For each setting, the intents that changed it, the last of which is in force. */
  private final ListMultimap<Setting, ActionRecord> changes =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  private final Map<String, ActionRecord> reversals = new HashMap<>();
  private final Map<String, ActionRecord> overrulings = new HashMap<>();
  private final Map<String, ActionRecord> failures = new HashMap<>();

  /** An unreadable record may be of any step until someone next resumes. */
  private Instant unreadableUntil = Instant.MIN;

  /** As the actions topic has it now. */
  public AuditTrail(TopicClients log, String account) {
    log.readAll(
        Topics.ACTIONS,
        TopicReader.values(
            record -> {
              if (record.getAccount().equals(account)) {
                add(record);
              }
            },
            () -> unreadableUntil = Instant.MAX));
  }

  /** Whether a step that was taken at that time or later may be missing here. */
  boolean mayHaveMissed(Instant since) {
    return !since.isAfter(unreadableUntil);
  }

  void add(ActionRecord record) {
    Outcome outcome = record.getOutcome();
    if (record.getAction() == Action.RESUME && outcome == Outcome.DONE) {
      unreadableUntil = Comparators.min(unreadableUntil, record.getAt());
    }
    boolean isNew = latest.put(record.getCommandId(), record) == null;
    if (ActionStatuses.isCommanded(record.getAction())) {
      lastCommands.merge(
          record.getIncidentId(),
          record,
          (last, step) -> isNew || last.getCommandId().equals(step.getCommandId()) ? step : last);
    }
    if (record.getRequestId() != null) {
      answered.add(record.getRequestId());
    }
    if (outcome == Outcome.STARTED || outcome == Outcome.WAITING) {
      open.put(record.getCommandId(), record);
    } else {
      open.remove(record.getCommandId());
    }
    if (outcome == Outcome.STARTED && !REVERSALS.contains(record.getAction())) {
      intents.add(record);
      if (record.getEarlier() != null) {
        changes.put(Setting.of(record), record);
      }
    }
    if (outcome == Outcome.FAILED && record.getEarlier() == null) {
      // Snowflake denied it outright, so it replaced nothing.
      changes.values().removeIf(intent -> intent.getCommandId().equals(record.getCommandId()));
    }
    if (outcome == Outcome.FAILED) {
      failures.put(record.getTarget(), record);
    } else if (outcome == Outcome.DONE && record.getAction() != Action.RETRY) {
      failures.remove(record.getTarget());
    }
    if (outcome == Outcome.DONE && record.getUndoes() != null) {
      reversals.put(record.getUndoes(), record);
      inForce().stream()
          .filter(intent -> intent.getCommandId().equals(record.getUndoes()))
          .forEach(intent -> changes.removeAll(Setting.of(intent)));
      if (record.getAction() == Action.UNDO) {
        overrulings.put(record.getIncidentId(), record);
      }
    }
  }

  Optional<ActionRecord> latest(String commandId) {
    return Optional.ofNullable(latest.get(commandId));
  }

  /** The latest step of the command that a request names. */
  ActionRecord namedBy(ActionRequest request) throws ActionRefusedException {
    return latest(Strings.nullToEmpty(request.getCommandId()))
        .orElseThrow(() -> ActionRefusedException.refusal(NO_SUCH_COMMAND));
  }

  /** The latest step of the last command that policy sent for an incident. */
  Optional<ActionRecord> lastCommandOf(String incidentId) {
    return Optional.ofNullable(lastCommands.get(incidentId));
  }

  List<ActionRecord> lastCommands() {
    return List.copyOf(lastCommands.values());
  }

  boolean hasAnswered(ActionRequest request) {
    return answered.contains(request.getId()) || latest.containsKey(request.getId());
  }

  /** The commands whose latest step is STARTED, or else WAITING. */
  List<ActionRecord> open(Outcome outcome) {
    return open.values().stream().filter(record -> record.getOutcome() == outcome).toList();
  }

  /** An action that failed or was cut short counts too, as it may have run. */
  List<ActionRecord> intentsAfter(Instant time) {
    return intents.stream().filter(intent -> intent.getAt().isAfter(time)).toList();
  }

  /** The latest failure on a target on which nothing has been done since. */
  Optional<ActionRecord> failureAfter(Instant time) {
    return failures.values().stream()
        .filter(failure -> failure.getAt().isAfter(time))
        .max(Comparator.comparing(ActionRecord::getAt));
  }

  /** For each setting, the intent of the last action that changed it and is not yet reversed. */
  public List<ActionRecord> inForce() {
    return changes.keySet().stream().flatMap(setting -> last(setting).stream()).toList();
  }

  Optional<ActionRecord> holdOn(String warehouse) {
    return last(new Setting(warehouse, Action.HOLD_WAREHOUSE));
  }

  /** The action itself while it is in force, or else the later one that stands in its place. */
  Optional<ActionRecord> standingFor(ActionRecord action) {
    return holdOn(action.getTarget()).or(() -> last(Setting.of(action)));
  }

  private Optional<ActionRecord> last(Setting setting) {
    return Streams.findLast(changes.get(setting).stream());
  }

  Optional<ActionRecord> reversalOf(String commandId) {
    return Optional.ofNullable(reversals.get(commandId));
  }

  /** The undo by which a person took the incident over. */
  Optional<ActionRecord> overrulingOf(String incidentId) {
    return Optional.ofNullable(overrulings.get(incidentId));
  }
}
