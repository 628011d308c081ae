package dev.snowfence.connectors.notifier;

import com.google.common.io.Closer;
import dev.snowfence.connectors.receivers.SendResult;
import dev.snowfence.connectors.silence.Silences;
import dev.snowfence.core.dbt.DbtProjects;
import dev.snowfence.core.owners.ObjectTags;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.events.Delivery;
import dev.snowfence.events.DeliveryOutcome;
import dev.snowfence.events.Incident;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.FencingWriter;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One unbroken stretch as the only notifier. After a fault, a new one starts from the topics. */
final class NotifierSession {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

  private final FencingWriter fence;
  private final UsageWriter writer;
  private final TopicReader<Alert> alerts;
  private final Silences silences;
  private final ActionFollower actions;
  private final TopicReader<ActionRequest> requests;
  private final TopicReader.Handler<ActionRequest> onRequest;
  private final Owners owners;
  private final ObjectTags tags = new ObjectTags();
  private final DbtProjects dbt = new DbtProjects();
  private final TopicReader<MetadataRow> metadata;
  private final List<RoutedReceiver> destinations;
  private final Map<String, String> unrouted = new HashMap<>();
  private final Map<String, AlertSubject> subjects = new LinkedHashMap<>();
  private final Map<String, ReceiverOutbox> outboxes = new LinkedHashMap<>();
  private final List<Delivery> unrecorded = new ArrayList<>();
  private final List<Alert> unread = new ArrayList<>();

  NotifierSession(
      NotifierSettings settings,
      List<String> accounts,
      TopicClients log,
      FencingWriter fence,
      UsageWriter writer,
      Closer closer) {
    this.fence = fence;
    owners = settings.owners().with(tags).with(dbt);
    metadata = closer.register(log.reader(Topics.METADATA));
    destinations = settings.destinations();
    this.writer = writer;
    alerts = closer.register(log.reader(Topics.ALERTS));
    silences = closer.register(new Silences(log));
    actions = new ActionFollower(log, closer);
    requests = closer.register(log.reader(Topics.REQUESTS));
    StopAlerts stops = new StopAlerts(accounts);
    onRequest =
        TopicReader.values(
            request ->
                stops
                    .after(request)
                    .forEach(
                        alert ->
                            subjects.compute(
                                alert.getSubjectId(),
                                (id, before) -> AlertSubject.after(before, alert))));
    for (RoutedReceiver destination : settings.destinations()) {
      NotificationRules rules = new NotificationRules(destination, settings.remindAfter());
      outboxes.put(
          destination.name(),
          new ReceiverOutbox(
              rules,
              new DeliveryQueue(destination.receiver(), settings.dashboard()),
              subjects,
              unrecorded::add));
    }
    readToEnd();
    recall(log);
  }

  private void recall(TopicClients log) {
    Map<String, Set<String>> unconfigured = new HashMap<>();
    log.readAll(Topics.DELIVERIES, TopicReader.values(record -> recall(record, unconfigured)));
    unconfigured.forEach(
        (receiver, open) -> {
          open.retainAll(subjects.keySet());
          if (!open.isEmpty()) {
            LOG.warn(
                "Receiver {} is no longer configured, so resolve these there by hand: {}",
                receiver,
                open);
          }
        });
  }

  private void recall(Delivery record, Map<String, Set<String>> unconfigured) {
    ReceiverOutbox outbox = outboxes.get(record.getReceiver());
    if (outbox != null) {
      outbox.recall(record);
      return;
    }
    Set<String> open = unconfigured.computeIfAbsent(record.getReceiver(), name -> new HashSet<>());
    if (DeliveryState.after(null, record).isClosed() || record.getPages().isEmpty()) {
      open.remove(record.getAlert().getSubjectId());
    } else {
      open.add(record.getAlert().getSubjectId());
    }
  }

  Optional<String> trouble() {
    return outboxes.values().stream().flatMap(outbox -> outbox.trouble().stream()).findFirst();
  }

  void readToEnd() {
    alerts.readToEnd(TopicReader.values(unread::add));
    // Tags and manifests that were committed before an alert decide its owner, as in reports.
    metadata.readToEnd(TopicReader.values(this::learnOwners));
    unread.forEach(this::learn);
    unread.clear();
    silences.catchUp();
    actions.catchUp();
    requests.readAvailable(onRequest);
  }

  /** A silence that was added before an alert came is sure to be seen with it. */
  void read() {
    alerts.poll(Duration.ZERO, TopicReader.values(unread::add));
    if (!unread.isEmpty()) {
      readToEnd();
    } else {
      silences.follow();
      actions.follow();
      requests.poll(Duration.ZERO, onRequest);
    }
  }

  private void learn(Alert alert) {
    subjects.compute(
        alert.getSubjectId(), (id, before) -> AlertSubject.after(before, owned(alert, before)));
  }

  private void learnOwners(MetadataRow row) {
    if (row.getRow() instanceof ObjectTagRow tag) {
      tags.add(row.getAccount(), row.getOrigin().getObservedAt(), tag);
    } else if (row.getRow() instanceof DbtNodeRow node) {
      dbt.add(row.getAccount(), row.getOrigin().getObservedAt(), node);
    }
  }

  /** The end of a finding names no owner or labels, and keeps those that it had. */
  private Alert owned(Alert alert, @Nullable AlertSubject before) {
    Incident incident = alert.getIncident();
    Alert.Builder owned = Alert.newBuilder(alert);
    if (incident != null && !owners.isEmpty()) {
      owned.setOwner(
          owners.of(incident.getAccount(), SpendScope.of(incident), incident.getLabels()));
    } else if (incident == null && before != null && alert.getEvent() == AlertEvent.RESOLVED) {
      owned.setOwner(before.alert().getOwner()).setFinding(before.alert().getFinding());
    }
    return owned.build();
  }

  /** Says once of each opening or escalation that it reaches nobody. */
  private void noteIfUnrouted(AlertSubject subject) {
    if (subject.isOpen()
        && destinations.stream().noneMatch(destination -> destination.takes(subject))
        && !subject.occasion().equals(unrouted.put(subject.id(), subject.occasion()))) {
      LOG.warn("Nobody is told of {}, which matches no receiver's routes.", subject.id());
    }
  }

  /** Records what is due, and only then sends it: the commit fails if a rival has taken over. */
  void work(Instant now) {
    outboxes.values().forEach(outbox -> outbox.settle(now));
    subjects.values().removeIf(subject -> subject.isStale(now) && !endIsAwaited(subject));
    unrouted.keySet().retainAll(subjects.keySet());
    subjects.replaceAll((id, subject) -> subject.with(actions.statuses(subject.alert(), now)));
    for (AlertSubject subject : subjects.values()) {
      noteIfUnrouted(subject);
      if (actions.isWorthWaiting(subject.alert(), now)) {
        continue;
      }
      Optional<Silence> silence = subject.silence(silences, now);
      outboxes.values().forEach(outbox -> outbox.plan(subject, silence, now));
    }
    Map<DeliveryQueue, Delivery> toSend = new LinkedHashMap<>();
    for (ReceiverOutbox outbox : outboxes.values()) {
      outbox.forgetClosed(now);
      outbox.next(now).ifPresent(delivery -> toSend.put(outbox.queue(), delivery));
    }
    if (!unrecorded.isEmpty() || !toSend.isEmpty()) {
      commit();
    }
    toSend.forEach((queue, delivery) -> queue.send(delivery, now));
  }

  /** Records the answers that have come, and sends no more. */
  void finish(Instant now) {
    outboxes.values().forEach(outbox -> outbox.settle(now));
    if (!unrecorded.isEmpty()) {
      commit();
    }
  }

  List<CompletableFuture<SendResult>> awaitedAnswers() {
    return outboxes.values().stream()
        .flatMap(outbox -> outbox.queue().underWay().stream())
        .map(DeliveryQueue.Attempt::answer)
        .toList();
  }

  private boolean endIsAwaited(AlertSubject subject) {
    return !subject.isOpen()
        && outboxes.values().stream().anyMatch(outbox -> outbox.awaitsEnd(subject.id()));
  }

  private void commit() {
    unrecorded.forEach(record -> writer.send(Topics.DELIVERIES, record.getId(), record));
    fence.commit(writer);
    unrecorded.forEach(NotifierSession::log);
    unrecorded.clear();
  }

  private static void log(Delivery record) {
    Level level =
        switch (record.getOutcome()) {
          case PENDING, SUPERSEDED -> Level.DEBUG;
          case DELIVERED, SILENCED -> Level.INFO;
          case REJECTED, EXPIRED -> Level.ERROR;
        };
    // A silence's reason is users' text, which stays out of the log.
    String detail = record.getOutcome() == DeliveryOutcome.SILENCED ? "" : record.getDetail();
    LOG.atLevel(level)
        .log(
            "{} of {} to {}: {}. {}",
            record.getNotice(),
            record.getAlert().getSubjectId(),
            record.getReceiver(),
            record.getOutcome(),
            detail);
  }
}
