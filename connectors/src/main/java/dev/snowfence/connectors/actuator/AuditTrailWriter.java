package dev.snowfence.connectors.actuator;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.CommandResult;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.text.Text;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Writes one account's audit trail. Only a routine suspend changes Snowflake without it. */
final class AuditTrailWriter {
  private static final Logger LOG = LoggerFactory.getLogger(AuditTrailWriter.class);

  private final ActuatorSettings settings;
  private final UsageWriter writer;
  private final InstantSource clock;
  private final AuditTrail trail;
  private final List<ActionRecord> outcomes = new ArrayList<>();

  /** Learns what earlier actuators did, and reports what they left unfinished. */
  AuditTrailWriter(
      ActuatorSettings settings, TopicClients log, UsageWriter writer, InstantSource clock) {
    this.settings = settings;
    this.writer = writer;
    this.clock = clock;
    trail = new AuditTrail(log, settings.account());
    for (ActionRecord intent : trail.open(Outcome.STARTED)) {
      conclude(
          intent,
          CommandResult.failed(
              "The actuator stopped before it recorded the result, so its statements may have run in"
                  + " whole, in part or not at all. They are not repeated."));
    }
  }

  AuditTrail trail() {
    return trail;
  }

  Instant now() {
    return clock.instant();
  }

  /** The outcomes written since the last call. */
  List<ActionRecord> takeOutcomes() {
    List<ActionRecord> taken = List.copyOf(outcomes);
    outcomes.clear();
    return taken;
  }

  /** A step that concerns no command, under the request's own id. */
  ActionRecord.Builder answerTo(ActionRequest request) {
    return ActionRecord.newBuilder()
        .setCommandId(request.getId())
        .setIncidentId("")
        .setWarehouse("")
        .setAction(request.getAction())
        .setTarget(requireNonNullElse(request.getCommandId(), settings.account()))
        .setRequestId(request.getId())
        .setAskedBy(request.getAskedBy())
        .setVerified(request.getVerified());
  }

  /** The intent is committed first, which a fenced actuator cannot do. */
  void act(
      ActionRecord.Builder step,
      SnowflakeAction action,
      ActionPlan plan,
      ActuatorSnowflakeClient live,
      String why) {
    if (plan.sql().isEmpty()) {
      write(step, CommandResult.done(plan.effect()).leaving(plan.leftToDo()).and(why));
      return;
    }
    step.setStatements(plan.sql()).setEarlier(plan.earlier()).setEndsAt(plan.endsAt());
    ActionRecord intent = write(step, new CommandResult(Outcome.STARTED, plan.effect()).and(why));
    try {
      conclude(intent, action.carryOut(plan, live).and(why));
    } catch (ActionRefusedException denied) {
      write(step.setEarlier(null).setEndsAt(null), denied.result().and(why));
    }
  }

  private void conclude(ActionRecord intent, CommandResult result) {
    String until =
        intent.getEndsAt() == null
            ? ""
            : "It is released at " + Text.time(intent.getEndsAt()) + ".";
    String back =
        intent.getEarlier() == null ? "" : "To reverse it: snowfence undo " + intent.getCommandId();
    write(ActionRecord.newBuilder(intent), result.and(until).and(back));
  }

  /** The policy learns outcomes from the usage topic, so both get the step or neither does. */
  @CanIgnoreReturnValue
  ActionRecord write(ActionRecord.Builder step, CommandResult result) {
    ActionRecord record =
        step.setAccount(settings.account())
            .setAt(now())
            .setActor(settings.signIn() == null ? "" : settings.signIn().user())
            .setOutcome(result.outcome())
            .setReason(result.reason())
            .setLeftToDo(result.leftToDo())
            .build();
    Origin origin =
        new Origin(Writer.ACTUATOR, record.getCommandId(), 0, record.getAt(), false, false);
    writer.send(Topics.ACTIONS, RecordKeys.of(record.getAccount(), record.getCommandId()), record);
    writer.send(new UsageEvent(record.getAccount(), record.getWarehouse(), origin, record));
    writer.commit();
    trail.add(record);
    if (record.getOutcome() != Outcome.STARTED) {
      outcomes.add(record);
    }
    LOG.atLevel(record.getOutcome() == Outcome.FAILED ? Level.WARN : Level.INFO)
        .log("{}", describe(record));
    return record;
  }

  static String describe(ActionRecord step) {
    String line =
        "%s on %s: %s. %s"
            .formatted(step.getAction(), step.getTarget(), step.getOutcome(), step.getReason());
    return Text.oneLine(line);
  }
}
