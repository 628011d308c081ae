package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.actions.ActionRefusedException.refusal;
import static dev.snowfence.connectors.actions.ActionRefusedException.refuseIfPresent;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.dynamictables.DynamicTableCheck;
import dev.snowfence.connectors.actions.tasks.TaskSuspension;
import dev.snowfence.connectors.silence.Silences;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Command;
import dev.snowfence.events.Silence;
import dev.snowfence.text.Text;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.stream.Stream;

/** What a command must pass before Snowflake hears of it. Its claims can only count against it. */
record SafetyGates(
    ActuatorSettings settings,
    AuditTrail trail,
    ActionRequestLog requestLog,
    Silences silences,
    ExpectationLog expectations) {
  static final String AFTER_UNREADABLE =
      "If a newer Snowfence wrote it, upgrade. Otherwise: snowfence stop --resume";

  /** What the command says, unless its evidence cannot bear that. */
  static Instant expiry(Command command) {
    return Comparators.min(
        command.getExpiresAt(),
        command
            .getEvidenceAt()
            .plus(ActionDeadlines.lifeOfEvidence(command.getAction(), command.getWarehouse())));
  }

  /**
   * Refuses unless the command may be carried out now. It hears the latest stops, silences and
   * expectations first.
   */
  void check(Command command, String target, InstantSource clock) throws ActionRefusedException {
    checkRoutine(command, clock);
    refuseIfPresent(expectations.refusal(command, clock.instant()));
    checkFrequency(command.getAction(), target, clock.instant());
  }

  /** Every gate but expectations, the cap and the cooldown, which concern work that is stopped. */
  void checkRoutine(Command command, InstantSource clock) throws ActionRefusedException {
    requestLog.catchUp();
    silences.catchUp();
    expectations.catchUp();
    Instant now = clock.instant();
    checkForm(command);
    checkTimes(command, now);
    checkProtection(command);
    checkNothingWasMissed(command);
    checkStopsAndSilences(command, now);
  }

  private static void checkForm(Command command) throws ActionRefusedException {
    Action action = command.getAction();
    if (action == Action.SUSPEND_TASK && TaskSuspension.pathIn(command).size() != 3) {
      throw refusal("The command does not name a task with its database and schema.");
    }
    if (action != Action.SUSPEND_TASK && command.getWarehouse().isBlank()) {
      throw refusal("The command names no warehouse.");
    }
    if (action == Action.CANCEL_QUERIES && command.getQueryIds().isEmpty()) {
      throw refusal("The command names no query.");
    }
    if ((action == Action.SUSPEND_DYNAMIC_TABLE || action == Action.RAISE_TARGET_LAG)
        && DynamicTableCheck.pathIn(command).size() != 3) {
      throw refusal("The command does not name a dynamic table with its database and schema.");
    }
  }

  private static void checkTimes(Command command, Instant now) throws ActionRefusedException {
    if (command.getEvidenceAt().isAfter(now.plus(ActuatorSnowflakeClient.CLOCK_SKEW))) {
      throw refusal(
          "Its evidence is dated %s, which is still to come. Check this machine's clock."
              .formatted(Text.time(command.getEvidenceAt())));
    }
    if (!now.isBefore(expiry(command))) {
      throw refusal("The command expired at " + Text.time(expiry(command)) + ".");
    }
  }

  private void checkProtection(Command command) throws ActionRefusedException {
    String warehouse = command.getWarehouse();
    ProtectedObjects protection = settings.arming().protection();
    if (settings.pollsOn(warehouse)) {
      throw refusal("Snowfence's poller runs on this warehouse.");
    }
    if (WarehouseRates.isServerless(warehouse)) {
      throw refusal("This is serverless compute, which only suspending its task can stop.");
    }
    if (protection.coversWarehouse(warehouse)) {
      throw refusal("The warehouse is protected.");
    }
    if (command.getAction() == Action.HOLD_WAREHOUSE
        && !settings.arming().permit(warehouse).mayHold()) {
      throw refusal(
          "A hold stops innocent work too, and this warehouse does not allow one. To allow it, set its hold under actuator.warehouses.");
    }
    refuseIfPresent(
        Stream.concat(
                command.getUsers().stream().map(user -> protection.whoOf(user, null)),
                command.getRoles().stream().map(role -> protection.whoOf(null, role)))
            .flatMap(Optional::stream)
            .findFirst()
            .map("The work is run by %s."::formatted));
  }

  private void checkNothingWasMissed(Command command) throws ActionRefusedException {
    if (trail.mayHaveMissed(command.getEvidenceAt().minus(ActuatorSnowflakeClient.CLOCK_SKEW))) {
      throw refusal(
          "A record of the actions topic cannot be read, so this may have been done already. "
              + AFTER_UNREADABLE);
    }
    refuseIfPresent(silences.unreadableRecord().or(expectations::unreadableRecord));
  }

  /** Why every command would be refused, though nobody has asked for that. */
  Optional<String> unreadableRecord() {
    return trail.mayHaveMissed(Instant.MAX) || requestLog.isInDoubt()
        ? Optional.of(
            "A record of the actions or requests topic cannot be read, so no action is taken. "
                + AFTER_UNREADABLE)
        : silences.unreadableRecord().or(expectations::unreadableRecord);
  }

  private void checkStopsAndSilences(Command command, Instant now) throws ActionRefusedException {
    refuseIfPresent(requestLog.stop());
    String incident = command.getIncidentId();
    ActionRecord undo = trail.overrulingOf(incident).orElse(null);
    if (undo != null) {
      throw refusal(
          "%s took this incident over by undoing %s."
              .formatted(undo.getAskedBy(), undo.getUndoes()));
    }
    Silence silence =
        silences
            .covering(
                command.getAccount(), command.getWarehouse(), command.getLabels(), incident, now)
            .orElse(null);
    if (silence != null) {
      throw refusal(
          "Silence %s, by %s, covers it until %s: %s"
              .formatted(
                  silence.getId(),
                  silence.getWho(),
                  Text.time(silence.getUntil()),
                  silence.getWhy()));
    }
  }

  private void checkFrequency(Action action, String target, Instant now)
      throws ActionRefusedException {
    ArmingSettings arming = settings.arming();
    if (trail.intentsAfter(now.minus(Duration.ofHours(1))).size() >= arming.mostPerHour()) {
      throw refusal("The cap of %d an hour has been reached.".formatted(arming.mostPerHour()));
    }
    for (ActionRecord intent : trail.intentsAfter(now.minus(arming.cooldown()))) {
      if (intent.getAction() == action && intent.getTarget().equals(target)) {
        throw refusal(
            "The cooldown after %s lasts until %s."
                .formatted(
                    intent.getCommandId(), Text.time(intent.getAt().plus(arming.cooldown()))));
      }
    }
  }
}
