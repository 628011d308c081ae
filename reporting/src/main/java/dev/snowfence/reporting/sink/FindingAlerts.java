package dev.snowfence.reporting.sink;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Finding;
import dev.snowfence.events.Severity;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.topics.Topics;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;

/**
 * Puts news of the current findings on the alerts topic. It sends first and remembers after, so a
 * crash between the two repeats an alert and never loses one.
 *
 * @param current each is an OPENED alert with a finding
 */
public record FindingAlerts(
    KafkaCluster cluster, Database database, Supplier<List<Alert>> current, InstantSource clock) {
  private record AlertedFinding(Finding finding, Severity severity) {}

  /**
   * Publishes what has changed, and returns it. Call it once {@link SinkProgress#caughtUp} holds: a
   * database that is behind looks like a quiet source and an unspent budget.
   */
  @CanIgnoreReturnValue
  public List<Alert> step() {
    List<Alert> changes = new ArrayList<>();
    if (!changes(current.get(), database.read(FindingAlerts::alerted)).isEmpty()) {
      try (DatabaseSession session = database.write()) {
        session.transaction(
            () -> {
              // Judged again under the lock, since another machine may have just told the same.
              changes.addAll(changes(current.get(), alerted(session)));
              publish(changes);
              changes.forEach(alert -> remember(session, alert));
            });
      }
    }
    return changes;
  }

  /**
   * Learns what was told from the alerts topic. A new database would not know of a finding that has
   * since ended, whose page would then never resolve.
   */
  public void recall() {
    try (TopicReader<Alert> alerts = cluster.reader(Topics.ALERTS);
        DatabaseSession session = database.write()) {
      Map<String, Alert> latest = new HashMap<>();
      TopicReader.Handler<Alert> handler =
          TopicReader.values(
              alert -> {
                if (alert.getFinding() != null) {
                  latest.put(alert.getSubjectId(), alert);
                }
              });
      alerts.readToEnd(handler);
      session.transaction(
          () -> {
            alerts.readToEnd(handler); // Another machine may have told more meanwhile.
            latest.values().forEach(alert -> remember(session, alert));
          });
    }
  }

  /** A finding's detail changes with every credit, so only a new kind or subject is news. */
  private List<Alert> changes(List<Alert> alerts, Map<String, AlertedFinding> alerted) {
    List<Alert> changes = new ArrayList<>();
    for (Alert alert : alerts) {
      Finding finding = requireNonNull(alert.getFinding());
      AlertedFinding before = alerted.remove(alert.getSubjectId());
      if (before == null) {
        changes.add(alert);
      } else if (alert.getSeverity().compareTo(before.severity()) > 0) {
        changes.add(Alert.newBuilder(alert).setEvent(AlertEvent.ESCALATED).build());
      } else if (!finding.getKind().equals(before.finding().getKind())
          || !finding.getSubject().equals(before.finding().getSubject())) {
        changes.add(Alert.newBuilder(alert).setEvent(AlertEvent.UPDATED).build());
      }
    }
    for (AlertedFinding ended : alerted.values()) {
      changes.add(resolved(ended.finding(), ended.severity()));
    }
    return changes;
  }

  private Alert resolved(Finding finding, Severity severity) {
    String summary = "No longer current: " + finding.getDetail();
    return new Alert(
        finding.getId(),
        AlertEvent.RESOLVED,
        severity,
        clock.instant(),
        summary,
        null,
        null,
        finding,
        null);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  private void publish(List<Alert> changes) {
    // News is rare, and a producer that is not kept cannot be fenced by another instance's.
    try (Producer<String, byte[]> producer = cluster.transactionalProducer("findings")) {
      producer.beginTransaction();
      for (Alert alert : changes) {
        producer.send(cluster.record(Topics.ALERTS, null, alert.getSubjectId(), alert));
      }
      producer.commitTransaction();
    }
  }

  private static Map<String, AlertedFinding> alerted(DatabaseSession session) {
    Map<String, AlertedFinding> alerted = new LinkedHashMap<>();
    session.forEach(
        Sql.of("SELECT * FROM alerted_findings ORDER BY id"),
        row -> {
          Finding finding =
              new Finding(
                  row.getString("id"),
                  row.getString("kind"),
                  row.getString("subject"),
                  DatabaseSession.time(row, "detected_at_ms"),
                  row.getString("detail"),
                  Map.of());
          alerted.put(
              finding.getId(),
              new AlertedFinding(finding, Severity.valueOf(row.getString("severity"))));
        });
    return alerted;
  }

  private static void remember(DatabaseSession session, Alert alert) {
    Finding finding = requireNonNull(alert.getFinding());
    session.update("DELETE FROM alerted_findings WHERE id = ?", alert.getSubjectId());
    if (alert.getEvent() != AlertEvent.RESOLVED) {
      session.update(
          "INSERT INTO alerted_findings VALUES (?, ?, ?, ?, ?, ?)",
          alert.getSubjectId(),
          finding.getKind(),
          finding.getSubject(),
          alert.getSeverity(),
          finding.getDetectedAt(),
          finding.getDetail());
    }
  }
}
