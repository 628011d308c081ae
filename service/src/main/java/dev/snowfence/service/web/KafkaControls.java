package dev.snowfence.service.web;

import dev.snowfence.connectors.operations.ActionRequests;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.operations.SilencesAndExpectations;
import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.reporting.web.act.Controls;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Does for the dashboard's forms what the commands of the same names do, under a verified name. */
public final class KafkaControls implements Controls {
  /** Well under the minute at which proxies give up. */
  private static final ActionRequests.Wait WAIT =
      new ActionRequests.Wait(Duration.ofSeconds(20), account -> {});

  private volatile @Nullable KafkaCluster connected;

  /** The dashboard is served before Kafka is reached. */
  public void connect(KafkaCluster cluster) {
    connected = cluster.impatient();
  }

  @Override
  public Result submit(Submission form) throws InterruptedException {
    KafkaCluster cluster = connected;
    if (cluster == null) {
      return new Result(
          Outcome.REFUSED, "Snowfence has not reached Kafka yet, or holds only the demo's data.");
    }
    try {
      return isOnRecord(cluster, form)
          ? new Result(Outcome.WAITING, "This form was sent before, so nothing was done again.")
          : carryOut(cluster, form);
    } catch (UserError e) {
      return new Result(Outcome.REFUSED, ErrorMessages.of(e));
    } catch (KafkaException e) {
      LoggerFactory.getLogger(KafkaControls.class)
          .warn("A form may be lost. {}", ErrorMessages.of(e));
      return new Result(
          Outcome.FAILED,
          "Kafka did not confirm it. Reload this page to try again, which does nothing twice.");
    }
  }

  /** Two that pass this at once write under one id, and so still count as one. */
  private static boolean isOnRecord(KafkaCluster cluster, Submission form) {
    Topic<?> topic =
        switch (form.operation()) {
          case SILENCE -> Topics.SILENCES;
          case EXPECT -> Topics.EXPECTATIONS;
          default -> Topics.REQUESTS;
        };
    List<String> keys = new ArrayList<>();
    cluster.readAll(topic, (key, value) -> keys.add(key));
    return keys.stream().anyMatch(key -> key.endsWith(form.id()));
  }

  private static Result carryOut(KafkaCluster cluster, Submission form)
      throws InterruptedException {
    Requester by = new Requester(form.who(), true, form::id);
    ActionRequests requests = new ActionRequests(cluster, by);
    SilencesAndExpectations stored = new SilencesAndExpectations(cluster, by);
    Instant now = Instant.now();
    return switch (form.operation()) {
      case APPROVE -> result(requests.approve(form.commandId(), WAIT));
      case TURN_DOWN, UNDO -> result(requests.undo(form.commandId(), form.wasWaste(), WAIT));
      case RETRY -> result(requests.retry(form.commandId(), WAIT));
      case SILENCE ->
          done(
              stored.silence(
                  Silence.newBuilder()
                      .setIncidentId(form.incidentId())
                      .setFrom(now)
                      .setUntil(now.plus(form.length()))
                      .setWhy(form.why())));
      case EXPECT -> done(stored.expectIncident(form.incidentId(), 0, form.why()));
      case STOP -> done(requests.stop(null, form.why()));
      case RESUME -> done(requests.resume(null, form.why()));
    };
  }

  private static Result result(ActionRequests.Reply reply) {
    return new Result(reply.outcome(), reply.text());
  }

  private static Result done(String text) {
    return new Result(Outcome.DONE, text);
  }
}
