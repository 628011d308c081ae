package dev.snowfence.connectors.actuator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.CommandResult;
import dev.snowfence.connectors.actions.IdleSuspension;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.snowflake.ShownWarehouse;
import dev.snowfence.events.Action;
import dev.snowfence.events.Command;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.SuspensionRecord;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.text.Text;
import dev.snowfence.topics.ActionDeadlines;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Carries out routine suspends, and records them in their own topic. It remembers none: a command
 * that comes twice finds the warehouse suspended, or resumed too lately.
 */
final class SuspendCommandHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Actuator.class);

  /** A new actuator reads every command there ever was. It records only the lately stale. */
  private static final Duration STALE_RECORDED = ActuatorSnowflakeClient.CLOCK_SKEW;

  private final ActuatorSettings settings;
  private final SafetyGates gates;
  private final UsageWriter writer;
  private final @Nullable ActuatorSnowflakeClient live;
  private final InstantSource clock;
  private final Map<String, SuspensionRecord> failures = new HashMap<>();

  SuspendCommandHandler(
      SafetyGates gates,
      UsageWriter writer,
      @Nullable ActuatorSnowflakeClient live,
      InstantSource clock) {
    settings = gates.settings();
    this.gates = gates;
    this.writer = writer;
    this.live = live;
    this.clock = clock;
  }

  void handle(SuspendCommand command) {
    if (!command.getAccount().equals(settings.account())
        || expiry(command).plus(STALE_RECORDED).isBefore(clock.instant())) {
      return;
    }
    Mode mode = settings.arming().suspendIdle().get(command.getWarehouse());
    int clusters = 1;
    try {
      if (mode == null) {
        throw ActionRefusedException.refusal("It is not listed under actuator.suspend_idle.");
      }
      gates.checkRoutine(forGates(command), clock);
      if (mode != Mode.AUTOMATIC) {
        write(command, new CommandResult(Outcome.DRY_RUN, "It would be suspended now."), 1);
        return;
      }
      ActuatorSnowflakeClient snowflake = requireNonNull(live);
      // The intent comes before the last look, so that no commit stands between that and acting.
      write(command, new CommandResult(Outcome.STARTED, "It is suspended if it is still idle."), 1);
      IdleSuspension action = new IdleSuspension(command);
      ShownWarehouse shown = snowflake.warehouse(command.getWarehouse());
      action.check(shown);
      clusters = shown.minClusters();
      // Snowflake may be slow to answer, and meanwhile the command may expire or be called off.
      gates.checkRoutine(forGates(command), clock);
      write(command, action.carryOut(snowflake), clusters);
    } catch (ActionRefusedException refused) {
      write(command, refused.result(), clusters);
    }
  }

  /** A failure on a warehouse that has not been suspended since. */
  Optional<String> failureAfter(Instant time) {
    return failures.values().stream()
        .filter(failure -> failure.getAt().isAfter(time))
        .findAny()
        .map(SuspendCommandHandler::describe);
  }

  private static Instant expiry(SuspendCommand command) {
    return Comparators.min(
        command.getExpiresAt(), command.getIssuedAt().plus(ActionDeadlines.SUSPEND_COMMAND_LIFE));
  }

  private static Command forGates(SuspendCommand command) {
    return Command.newBuilder()
        .setId(command.getId())
        .setIncidentId("")
        .setAccount(command.getAccount())
        .setWarehouse(command.getWarehouse())
        .setAction(Action.SUSPEND_WAREHOUSE)
        .setIssuedAt(command.getIssuedAt())
        .setEvidenceAt(command.getIssuedAt())
        .setExpiresAt(expiry(command))
        .setReason(command.getReason())
        .build();
  }

  private void write(SuspendCommand command, CommandResult result, int clusters) {
    SuspensionRecord record =
        new SuspensionRecord(command, clock.instant(), result.outcome(), result.reason(), clusters);
    writer.send(Topics.SUSPENSIONS, RecordKeys.of(command.getAccount(), command.getId()), record);
    writer.commit();
    boolean failed = result.outcome() == Outcome.FAILED;
    if (failed) {
      failures.put(command.getWarehouse(), record);
    } else if (result.outcome() == Outcome.DONE) {
      failures.remove(command.getWarehouse());
    }
    LOG.atLevel(failed ? Level.WARN : Level.DEBUG).log("{}", describe(record));
  }

  private static String describe(SuspensionRecord step) {
    return Text.oneLine(
        "Early suspension of %s: %s. %s"
            .formatted(step.getCommand().getWarehouse(), step.getOutcome(), step.getReason()));
  }
}
