package dev.snowfence.connectors.notifier;

import static java.util.Comparator.comparing;

import dev.snowfence.connectors.receivers.SendResult;
import dev.snowfence.events.Delivery;
import dev.snowfence.events.DeliveryOutcome;
import dev.snowfence.events.Notice;
import dev.snowfence.events.Silence;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One receiver's deliveries. It holds at most one for each subject, however long it is down. */
final class ReceiverOutbox {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final Duration DEADLINE = Duration.ofHours(24);
  private static final Duration REPEAT = Duration.ofMinutes(1);

  /** Alertmanager asks that a resolved alert be repeated for this long, in case it restarts. */
  private static final Duration REPEAT_RESOLVED = Duration.ofMinutes(5);

  private final NotificationRules rules;
  private final DeliveryQueue queue;
  private final Map<String, AlertSubject> subjects;
  private final Consumer<Delivery> journal;
  private final Map<String, DeliveryState> told = new LinkedHashMap<>();
  private final Map<String, Instant> sentAt = new LinkedHashMap<>();

  ReceiverOutbox(
      NotificationRules rules,
      DeliveryQueue queue,
      Map<String, AlertSubject> subjects,
      Consumer<Delivery> journal) {
    this.rules = rules;
    this.subjects = subjects;
    this.journal = journal;
    this.queue = queue;
  }

  DeliveryQueue queue() {
    return queue;
  }

  /** Takes in a record that an earlier notifier wrote. */
  void recall(Delivery record) {
    String id = record.getAlert().getSubjectId();
    if (learn(record).isClosed() && !subjects.containsKey(id)) {
      told.remove(id);
    }
  }

  private DeliveryState learn(Delivery record) {
    String id = record.getAlert().getSubjectId();
    return told.compute(id, (same, before) -> DeliveryState.after(before, record));
  }

  private void record(Delivery record) {
    learn(record);
    journal.accept(record);
  }

  /**
   * Records the answer that has come. Only a failure ends the wait of what is past its deadline.
   */
  void settle(Instant now) {
    DeliveryQueue.Attempt ended = queue.collect(now).orElse(null);
    if (ended == null) {
      return;
    }
    SendResult answer = ended.answer().join();
    settle(ended.delivery(), answer, now);
    if (answer.result() == SendResult.Result.TRY_AGAIN) {
      pending().stream()
          .filter(pending -> !now.isBefore(pending.getQueuedAt().plus(DEADLINE)))
          .forEach(
              late ->
                  record(
                      step(late, DeliveryOutcome.EXPIRED, now).setDetail(answer.detail()).build()));
    }
  }

  private void settle(Delivery sent, SendResult answer, Instant now) {
    sentAt.put(sent.getAlert().getSubjectId(), now);
    if (sent.getOutcome() != DeliveryOutcome.PENDING) {
      if (answer.result() == SendResult.Result.REJECTED) {
        LOG.error(
            "Receiver {} refused the repeat of {}. {}",
            sent.getReceiver(),
            sent.getAlert().getSubjectId(),
            answer.detail());
      }
      return;
    }
    DeliveryOutcome outcome =
        switch (answer.result()) {
          case ACCEPTED -> DeliveryOutcome.DELIVERED;
          case REJECTED -> DeliveryOutcome.REJECTED;
          case TRY_AGAIN -> DeliveryOutcome.PENDING;
        };
    Delivery after =
        step(sent, outcome, now)
            .setAttempts(sent.getAttempts() + 1)
            .setDetail(answer.detail())
            .build();
    if (outcome == DeliveryOutcome.PENDING && sent.getAttempts() > 0) {
      learn(after); // A dead receiver must not fill the topic.
    } else {
      record(after);
    }
  }

  /** Queues what is due about a subject, in place of whatever was waiting. */
  void plan(AlertSubject subject, Optional<Silence> silence, Instant now) {
    DeliveryState before = told.get(subject.id());
    Optional<Delivery> due =
        queue.carries(subject.id()) ? Optional.empty() : rules.next(subject, before, silence, now);
    if (due.isPresent()) {
      if (before != null && before.isPending()) {
        record(step(before.last(), DeliveryOutcome.SUPERSEDED, now).build());
      }
      record(due.get());
    }
  }

  /** What to send now: a pending delivery, or else a delivered one that is to be repeated. */
  Optional<Delivery> next(Instant now) {
    if (!queue.isFree(now)) {
      return Optional.empty();
    }
    return pending().stream().min(DeliveryQueue.SEND_ORDER).or(() -> repeat(now));
  }

  private Optional<Delivery> repeat(Instant now) {
    if (!rules.destination().receiver().forgets()) {
      return Optional.empty();
    }
    return told.entrySet().stream()
        .filter(entry -> !now.isBefore(sentAt(entry.getKey()).plus(REPEAT)))
        .sorted(comparing(entry -> sentAt(entry.getKey())))
        .flatMap(entry -> repeat(entry.getValue(), now).stream())
        .findFirst();
  }

  private Optional<Delivery> repeat(DeliveryState what, Instant now) {
    Delivery heard = what.heard();
    if (heard == null || heard.getNotice() == Notice.RESOLVED) {
      return Optional.ofNullable(heard).filter(end -> isRecent(end, now));
    }
    return Optional.ofNullable(subjects.get(heard.getAlert().getSubjectId()))
        .filter(AlertSubject::isOpen)
        .map(
            subject ->
                Delivery.newBuilder(heard)
                    .setAlert(subject.alert())
                    .setActions(subject.actions())
                    .build());
  }

  private Instant sentAt(String subjectId) {
    return sentAt.getOrDefault(subjectId, Instant.EPOCH);
  }

  private static boolean isRecent(Delivery end, Instant now) {
    return now.isBefore(end.getAt().plus(REPEAT_RESOLVED));
  }

  /** Whether the receiver has yet to hear of this subject's end. */
  boolean awaitsEnd(String subjectId) {
    DeliveryState what = told.get(subjectId);
    return what != null && (!what.isResolved() || what.isLeftOpen());
  }

  void forgetClosed(Instant now) {
    told.entrySet()
        .removeIf(
            entry ->
                entry.getValue().isClosed()
                    && !subjects.containsKey(entry.getKey())
                    && !isRecent(entry.getValue().last(), now));
    sentAt.keySet().retainAll(told.keySet());
  }

  /** The receiver's last answer to a delivery that it has yet to take. */
  Optional<String> trouble() {
    return pending().stream()
        .filter(delivery -> delivery.getAttempts() > 0)
        .findFirst()
        .map(delivery -> "Receiver " + delivery.getReceiver() + ": " + delivery.getDetail());
  }

  private List<Delivery> pending() {
    return told.values().stream()
        .filter(DeliveryState::isPending)
        .map(DeliveryState::last)
        .toList();
  }

  private static Delivery.Builder step(Delivery delivery, DeliveryOutcome outcome, Instant now) {
    return Delivery.newBuilder(delivery).setOutcome(outcome).setAt(now);
  }
}
