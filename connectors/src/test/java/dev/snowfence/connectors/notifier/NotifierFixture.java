package dev.snowfence.connectors.notifier;

import dev.snowfence.connectors.receivers.PagerDuty;
import dev.snowfence.connectors.receivers.Slack;
import dev.snowfence.connectors.receivers.Webhook;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Delivery;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.IncidentState;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Severity;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.MemoryLog;
import dev.snowfence.secrets.Secret;
import dev.snowfence.topics.Topics;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

/** A notifier on a clock that the test moves, and its receivers. */
abstract class NotifierFixture {
  volatile Instant now = Instant.parse("2026-03-05T03:00:00Z");
  final MemoryLog log = new MemoryLog();
  final Set<String> openInPagerDuty = ConcurrentHashMap.newKeySet();
  final List<String> rung = new CopyOnWriteArrayList<>();
  final FakeReceiver slack = new FakeReceiver(ServiceRules.slack(() -> now));
  final FakeReceiver pagerDuty =
      new FakeReceiver(ServiceRules.pagerDuty(() -> now, openInPagerDuty, rung));
  final FakeReceiver webhook = new FakeReceiver(ServiceRules.webhook(() -> now));
  Owners owners = Owners.NONE;
  Optional<URI> dashboard = Optional.empty();
  Notifier notifier;

  @AfterEach
  void closeAll() {
    try (slack;
        pagerDuty;
        webhook) {
      stop();
    }
  }

  RoutedReceiver toSlack(AlertRoute... routes) {
    return new RoutedReceiver("slack", new Slack(slack.url()), List.of(routes), false);
  }

  RoutedReceiver toPagerDuty(AlertRoute... routes) {
    return new RoutedReceiver(
        "pager",
        new PagerDuty(pagerDuty.url(), Secret.of(ServiceRules.ROUTING_KEY)),
        List.of(routes),
        false);
  }

  RoutedReceiver toWebhook(AlertRoute... routes) {
    String key = "whsec_" + Base64.getEncoder().encodeToString(ServiceRules.SIGNING_KEY);
    return new RoutedReceiver(
        "hook", new Webhook(webhook.url(), Secret.of(key)), List.of(routes), false);
  }

  NotifierSettings settings(RoutedReceiver... destinations) {
    return new NotifierSettings(
        List.of(destinations), NotifierSettings.USUAL_REMINDER, owners, dashboard);
  }

  void start(RoutedReceiver... destinations) {
    stop();
    notifier = new Notifier(settings(destinations), List.of("prod", "dev"), log, () -> now);
    pass("1s");
  }

  void stop() {
    if (notifier != null) {
      notifier.close();
      notifier = null;
    }
  }

  /** Moves the clock on, and lets a running notifier do what is then due. */
  void pass(String time) {
    now = now.plus(Duration.parse("PT" + time));
    if (notifier != null) {
      notifier.catchUp();
    }
  }

  Incident.Builder incident(String id) {
    return Incident.newBuilder()
        .setId(id)
        .setAccount("prod")
        .setWarehouse("ETL")
        .setCulprit("orders")
        .setLabels(
            Labels.newBuilder()
                .setWorkload("dbt:model.shop.orders@prod")
                .setWorkloadName("orders")
                .setDag("nightly")
                .setDagRun("scheduled__2026-03-05")
                .setExtra(Map.of("team", "finance", "2nd.owner", "ana"))
                .build())
        .setKind(IncidentKind.DEARER_RUN)
        .setState(IncidentState.OPEN)
        .setSeverity(Severity.WARNING)
        .setStartedAt(now.minusSeconds(3600))
        .setDetectedAt(now)
        .setEvidenceAt(now.minusSeconds(180))
        .setObservedNanocredits(60 * Credits.ONE)
        .setExpectedNanocredits(9 * Credits.ONE)
        .setExcessNanocredits(51 * Credits.ONE)
        .setEstimatedNanocredits(45 * Credits.ONE)
        .setBurnNanocreditsPerHour(32 * Credits.ONE)
        .setExcessCost("153.00")
        .setCurrency("USD")
        .setTopQueryIds(List.of("01b2-aaaa", "01b2-bbbb"))
        .setCause("it scans 40 times its usual partitions");
  }

  void publish(AlertEvent event, Incident.Builder draft) {
    Incident incident = draft.build();
    log.add(
        Topics.ALERTS,
        Alert.newBuilder()
            .setSubjectId(incident.getId())
            .setEvent(event)
            .setSeverity(incident.getSeverity())
            .setAt(now)
            .setSummary(incident.getCulprit() + " is over; " + incident.getCause())
            .setIncident(incident)
            .build());
  }

  void alert(AlertEvent event, Incident.Builder incident) {
    publish(event, incident);
    pass("1s");
  }

  Silence.Builder silence(String length) {
    return Silence.newBuilder()
        .setId("s1")
        .setFrom(now)
        .setUntil(now.plus(Duration.parse("PT" + length)))
        .setWho("ana")
        .setWhy("a backfill");
  }

  List<String> slackTitles() {
    return slack.taken("/blocks/0/text/text");
  }

  List<Delivery> deliveries() {
    return List.copyOf(log.readLatest(Topics.DELIVERIES, any -> true).values());
  }

  List<String> outcomes() {
    return deliveries().stream().map(each -> each.getNotice() + " " + each.getOutcome()).toList();
  }
}
