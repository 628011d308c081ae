package dev.snowfence.connectors.operations;

import static dev.snowfence.text.Text.word;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.connectors.actuator.ActionRequestLog;
import dev.snowfence.core.policy.ActionStatuses;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Outcome;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.text.Text;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A person's side of the actuator: asks, and follows the audit trail for the answer. An id is a
 * command's or an incident's. One that names nothing is a {@link UserError}.
 */
public record ActionRequests(KafkaCluster cluster, Requester by) {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

  /**
   * How to wait for an answer.
   *
   * @param standIn is given the account before each look, and may answer in its actuator's place
   */
  public record Wait(Duration timeout, Consumer<String> standIn) {}

  /**
   * What became of a request.
   *
   * @param outcome WAITING if no actuator has answered, in which case the request still stands
   * @param text a line for each thing that happened
   */
  public record Reply(Outcome outcome, String text) {
    Reply and(Reply next) {
      return new Reply(next.outcome, text + "\n" + next.text);
    }

    boolean isDenied() {
      return outcome != Outcome.DONE && outcome != Outcome.WAITING;
    }
  }

  public Reply approve(String id, Wait wait) throws InterruptedException {
    return ask(Action.APPROVE, commands(Action.APPROVE, id).get(0), wait);
  }

  public Reply retry(String id, Wait wait) throws InterruptedException {
    return ask(Action.RETRY, commands(Action.RETRY, id).get(0), wait);
  }

  /**
   * For an incident, undoes all that waits or is in force, until one is not done.
   *
   * @param wasWaste keeps the incident from being marked as ordinary
   */
  public Reply undo(String id, boolean wasWaste, Wait wait) throws InterruptedException {
    List<ActionRecord> commands = commands(Action.UNDO, id);
    ActionRecord first = commands.get(0);
    Reply reply = ask(Action.UNDO, first, wait);
    boolean learns = !wasWaste && !reply.isDenied();
    for (int next = 1; next < commands.size() && reply.outcome == Outcome.DONE; next++) {
      reply = reply.and(ask(Action.UNDO, commands.get(next), wait));
    }
    SilencesAndExpectations stored = new SilencesAndExpectations(cluster, by);
    Optional<Incident> incident =
        learns ? stored.incident(first.getIncidentId()) : Optional.empty();
    return incident.isEmpty()
        ? reply
        : reply.and(
            new Reply(
                reply.outcome,
                stored.markOrdinary(incident.get(), 0, "Undid command " + first.getCommandId())));
  }

  /** Once this returns, no actuator begins an action. A null account means all. */
  public String stop(@Nullable String account, String why) {
    send(by.request(Action.STOP, account, Instant.now()).setReason(why));
    return "Actions are stopped in %s. What was done stays in force until it is undone or expires."
        .formatted(scope(account));
  }

  public String resume(@Nullable String account, String why) {
    send(by.request(Action.RESUME, account, Instant.now()).setReason(why));
    return "Actions are allowed again in %s. To ask at once for what was refused meanwhile: snowfence retry ID"
        .formatted(scope(account));
  }

  /**
   * The command of that id, or else those of the incident that the request is for, newest first.
   */
  private List<ActionRecord> commands(Action request, String id) {
    Map<String, ActionRecord> steps = new LinkedHashMap<>();
    cluster.readAll(
        Topics.ACTIONS,
        TopicReader.values(
            step -> {
              if (step.getCommandId().equals(id)
                  || (!id.isEmpty() && step.getIncidentId().equals(id))) {
                steps.put(step.getCommandId(), step);
              }
            }));
    ActionRecord named = steps.get(id);
    if (named != null) {
      return List.of(named);
    }
    List<ActionRecord> commands =
        Lists.reverse(
            steps.values().stream()
                .filter(step -> ActionStatuses.isCommanded(step.getAction()))
                .toList());
    if (commands.isEmpty()) {
      throw noCommand(id);
    }
    if (request != Action.UNDO) {
      return List.of(commands.get(0));
    }
    ActionStatuses statuses = new ActionStatuses(steps.values(), Instant.now());
    List<ActionRecord> found =
        commands.stream()
            .filter(step -> statuses.isWaiting(step) || statuses.isInForce(step))
            .toList();
    if (!found.isEmpty()) {
      return found;
    }
    // What was done matters more than what was refused after it.
    return List.of(
        commands.stream()
            .filter(step -> step.getOutcome() == Outcome.DONE)
            .findFirst()
            .orElse(commands.get(0)));
  }

  private UserError noCommand(String id) {
    return new UserError(
        new SilencesAndExpectations(cluster, by)
            .incident(id)
            .map(
                incident ->
                    "The actuator has had no command for incident "
                        + id
                        + (incident.getNextAction() == null
                            ? "."
                            : ": " + incident.getNextAction() + "."))
            .orElse(
                "There is no command %s, and no such incident. Take an id from: snowfence report actions"
                    .formatted(id)));
  }

  private Reply ask(Action action, ActionRecord command, Wait wait) throws InterruptedException {
    ActionRequest request =
        send(
            by.request(action, command.getAccount(), Instant.now())
                .setCommandId(command.getCommandId()));
    List<ActionRecord> answers = new ArrayList<>();
    Stopwatch waited = Stopwatch.createStarted();
    try (TopicReader<ActionRecord> actions = cluster.reader(Topics.ACTIONS)) {
      while (waited.elapsed().compareTo(wait.timeout) < 0) {
        wait.standIn.accept(command.getAccount());
        actions.readToEnd(
            TopicReader.values(
                step -> {
                  if (request.getId().equals(step.getRequestId())
                      && step.getOutcome() != Outcome.STARTED) {
                    answers.add(step);
                  }
                }));
        if (!answers.isEmpty()) {
          ActionRecord answer = answers.get(answers.size() - 1);
          return new Reply(
              answer.getOutcome(),
              Text.printable(
                  "%s %s: %s. %s"
                      .formatted(
                          word(answer.getAction()),
                          answer.getTarget(),
                          word(answer.getOutcome()),
                          answer.getReason())));
        }
        Thread.sleep(CHECK_INTERVAL.toMillis());
      }
    }
    return new Reply(
        Outcome.WAITING,
        "No actuator has answered. The request stands for %d minutes in all. Check the service, then see: snowfence report actions"
            .formatted(ActionRequestLog.LIFE.toMinutes()));
  }

  @CanIgnoreReturnValue
  private ActionRequest send(ActionRequest.Builder draft) {
    ActionRequest request = draft.build();
    cluster.write(Topics.REQUESTS, request.getId(), request);
    return request;
  }

  private static String scope(@Nullable String account) {
    return account == null ? "every account" : "account " + account;
  }
}
