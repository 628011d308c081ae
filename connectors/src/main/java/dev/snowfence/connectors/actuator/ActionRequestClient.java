package dev.snowfence.connectors.actuator;

import com.google.common.collect.Streams;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Outcome;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.text.Text;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A person's side of the actuator: asks, and follows the audit trail for the answer. */
public final class ActionRequestClient implements AutoCloseable {
  /** An approval or an undo that no actuator has taken up by then is refused. */
  public static final Duration LIFE = Duration.ofMinutes(10);

  private final KafkaCluster cluster;
  private final TopicReader<ActionRecord> actions;

  public ActionRequestClient(KafkaCluster cluster) {
    this.cluster = cluster;
    actions = cluster.reader(Topics.ACTIONS);
  }

  /** A new request, whose id tells its action. A null account means all. */
  public static ActionRequest.Builder of(
      Action action, @Nullable String account, String by, Instant at) {
    String id = Text.word(action) + "-" + RecordKeys.digest(UUID.randomUUID()).substring(0, 12);
    return ActionRequest.newBuilder()
        .setId(id)
        .setAction(action)
        .setAccount(account)
        .setAskedBy(by)
        .setAt(at);
  }

  /** Once this returns, no actuator begins an action without having seen the request. */
  public void send(ActionRequest request) {
    cluster.write(Topics.REQUESTS, request.getId(), request);
  }

  /** The last of the matching steps that were recorded since the previous call. */
  public Optional<ActionRecord> find(Predicate<ActionRecord> wanted) {
    List<ActionRecord> found = new ArrayList<>();
    actions.readToEnd(
        TopicReader.values(step -> Optional.of(step).filter(wanted).ifPresent(found::add)));
    return Streams.findLast(found.stream());
  }

  public Optional<ActionRecord> answerTo(ActionRequest request) {
    return find(
        step ->
            request.getId().equals(step.getRequestId()) && step.getOutcome() != Outcome.STARTED);
  }

  @Override
  public void close() {
    actions.close();
  }
}
