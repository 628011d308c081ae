package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.actions.ActionRefusedException.refusal;

import com.google.common.io.Closer;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.CommandResult;
import dev.snowfence.connectors.silence.Silences;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Command;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.text.Text;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An actuator's work between taking over and its next fault. */
final class ActuatorSession {

  /** Longer than the pause between two tries of a release, so a stuck hold shows throughout. */
  private static final Duration FAILURE_SHOWN = Duration.ofMinutes(10);

  private final AuditTrailWriter audit;
  private final ActionRequestLog requestLog;
  private final TopicReader<Command> commandReader;
  private final Silences silences;
  private final ExpectationLog expectations;
  private final SafetyGates gates;
  private final CommandHandler commands;
  private final UndoHandler reversals;
  private final TopicReader<SuspendCommand> suspendReader;
  private final SuspendCommandHandler suspensions;
  private final RetryHandler retries;
  private boolean hasReadOldSuspends;
  private boolean hasRetriedDryRuns;

  ActuatorSession(
      ActuatorSettings settings,
      TopicClients log,
      UsageWriter writer,
      @Nullable ActuatorSnowflakeClient live,
      InstantSource clock,
      Closer closer) {
    audit = new AuditTrailWriter(settings, log, writer, clock);
    requestLog =
        new ActionRequestLog(settings.account(), closer.register(log.reader(Topics.REQUESTS)));
    requestLog.catchUp();
    commandReader = closer.register(log.reader(Topics.COMMANDS));
    silences = closer.register(new Silences(log));
    expectations = closer.register(new ExpectationLog(log));
    gates = new SafetyGates(settings, audit.trail(), requestLog, silences, expectations);
    commands = new CommandHandler(settings.arming(), gates, audit, live);
    reversals = new UndoHandler(audit, live);
    retries = new RetryHandler(settings.arming(), audit, requestLog, log);
    suspendReader = closer.register(log.reader(Topics.SUSPEND_COMMANDS));
    suspensions = new SuspendCommandHandler(gates, writer, live, clock);
  }

  List<ActionRecord> step(Duration wait) {
    requestLog.poll();
    silences.follow();
    expectations.follow();
    handleRequestsAndDeadlines();
    retryDryRunsOnce();
    commandReader.poll(wait, TopicReader.values(commands::handle));
    if (hasReadOldSuspends) {
      suspendReader.poll(Duration.ZERO, TopicReader.values(suspensions::handle));
    } else {
      // They are many, and at one batch a step the new ones behind them would go stale.
      suspendReader.readAvailable(TopicReader.values(suspensions::handle));
      hasReadOldSuspends = true;
    }
    return audit.takeOutcomes();
  }

  List<ActionRecord> catchUp() {
    requestLog.catchUp();
    handleRequestsAndDeadlines();
    retryDryRunsOnce();
    commandReader.readToEnd(TopicReader.values(commands::handle));
    suspendReader.readToEnd(TopicReader.values(suspensions::handle));
    return audit.takeOutcomes();
  }

  List<ActionRecord> answerRequests() {
    requestLog.catchUp();
    handleRequestsAndDeadlines();
    return audit.takeOutcomes();
  }

  Optional<String> trouble() {
    return gates
        .unreadableRecord()
        .or(
            () ->
                audit
                    .trail()
                    .failureAfter(audit.now().minus(FAILURE_SHOWN))
                    .map(AuditTrailWriter::describe))
        .or(() -> suspensions.failureAfter(audit.now().minus(FAILURE_SHOWN)));
  }

  Optional<String> stop() {
    return requestLog.stop();
  }

  /** It waits for the end of a stop, as people often stop actions in order to arm. */
  private void retryDryRunsOnce() {
    if (!hasRetriedDryRuns && requestLog.stop().isEmpty()) {
      retries.retryNewlyArmed();
      hasRetriedDryRuns = true;
    }
  }

  private void handleRequestsAndDeadlines() {
    for (ActionRequest request = requestLog.next(); request != null; request = requestLog.next()) {
      if (!audit.trail().hasAnswered(request)) {
        ActionRecord.Builder step = audit.answerTo(request);
        try {
          answer(request, step);
        } catch (ActionRefusedException refused) {
          audit.write(step, refused.result());
        }
      }
    }
    commands.closeWaiting();
    reversals.releaseExpired();
  }

  private void answer(ActionRequest request, ActionRecord.Builder step)
      throws ActionRefusedException {
    Action action = request.getAction();
    if (action == Action.STOP || action == Action.RESUME) {
      String state = action == Action.STOP ? "stopped" : "resumed";
      audit.write(
          step,
          CommandResult.done("Actions were %s at %s.".formatted(state, Text.time(request.getAt())))
              .and(request.getReason()));
    } else if (audit.now().isAfter(request.getAt().plus(ActionRequestLog.LIFE))) {
      throw refusal(
          "The request of %s is too old to act on. Ask again."
              .formatted(Text.time(request.getAt())));
    } else if (action == Action.APPROVE) {
      commands.approve(request);
    } else if (action == Action.UNDO) {
      reversals.undo(request, step);
    } else if (action == Action.RETRY) {
      commands.closeWaiting(); // It may have expired while no actuator ran.
      retries.retry(request, step);
    } else {
      throw refusal("This is not a request that can be made.");
    }
  }
}
