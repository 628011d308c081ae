package dev.snowfence.streams.replay;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.AlertedIncident;
import dev.snowfence.events.Command;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentState;
import dev.snowfence.events.Replay;
import dev.snowfence.events.Retraction;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.topics.ExpiredDetail;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Gathers from the topics each incident that people were told of, for the next generation. One
 * whose detail has expired cannot be derived as it was, so it is kept in the same way.
 */
final class AlertedIncidents {
  private static final String REMOVED = "its account was removed from Snowfence";

  private final KafkaCluster cluster;
  private final List<ProducerRecord<String, byte[]>> records = new ArrayList<>();

  /** The earlier generation has stopped, so the topics hold all that it will ever say. */
  AlertedIncidents(
      TopologyEnvironment environment, TopicScanner scanner, Replay earlier, Replay next) {
    cluster = environment.cluster();
    Map<String, AlertedIncident> alerted = scanner.latest(Topics.ALERTED_INCIDENTS);
    for (Alert alert : scanner.latest(Topics.ALERTS).values()) {
      Optional.ofNullable(alert.getIncident())
          .ifPresent(one -> alerted.put(one.getId(), told(one, alert.getAt())));
    }
    Map<String, Command> sent = new LinkedHashMap<>();
    scanner.read(
        Topics.COMMANDS,
        record ->
            RecordDecoder.valuesOf(Topics.COMMANDS, record)
                .forEach(command -> sent.putIfAbsent(command.getId(), command)));
    ListMultimap<String, Command> commands = Multimaps.index(sent.values(), Command::getIncidentId);

    Set<String> ids = new TreeSet<>(Sets.union(alerted.keySet(), commands.keySet()));
    if (earlier.getUsageTopic() == null && scanner.starts(Topics.ALERTS).get(0) > 0) {
      ids.addAll(withExpiredAlerts(environment, scanner));
    }

    List<Retraction> removals =
        next.getRetractions().stream()
            .filter(one -> one.getPoll() == null && !earlier.getRetractions().contains(one))
            .toList();
    Map<String, Incident> published = scanner.latest(Topics.INCIDENTS);
    ids.addAll(Maps.filterValues(published, new ExpiredDetail(next.getExpired())::covers).keySet());
    for (String id : ids) {
      Incident incident = published.get(id);
      AlertedIncident last =
          alerted.getOrDefault(
              id, incident == null ? null : told(incident, incident.getDetectedAt()));
      if (last != null) {
        AlertedIncident record =
            AlertedIncident.newBuilder(last)
                .setIncident(requireNonNullElse(incident, last.getIncident()))
                .setLastCommand(Iterables.getLast(commands.get(id), null))
                .setCommands(commands.get(id).size())
                .build();
        for (Retraction removal : removals) {
          record = after(removal, record, next.getAt());
        }
        records.add(cluster.record(Topics.ALERTED_INCIDENTS, null, id, record));
        records.add(cluster.record(Topics.INCIDENTS, null, id, record.getIncident()));
      }
    }
  }

  private static AlertedIncident told(Incident incident, Instant at) {
    return AlertedIncident.newBuilder()
        .setIncident(incident)
        .setAlerted(incident)
        .setAlertedAt(at)
        .build();
  }

  /** 0.1.0 kept alerts for 30 days. The older ones are known to the database and the deliveries. */
  private static Set<String> withExpiredAlerts(
      TopologyEnvironment environment, TopicScanner scanner) {
    Set<String> found = new HashSet<>(environment.alertedSubjects());
    scanner.read(
        Topics.DELIVERIES,
        scanner.readableEnds(Topics.DELIVERIES),
        record ->
            RecordDecoder.valuesOf(Topics.DELIVERIES, record)
                .forEach(delivery -> found.add(delivery.getAlert().getSubjectId())));
    return found;
  }

  /** An incident follows its account to a new name. With no account, no poll would ever end it. */
  private AlertedIncident after(Retraction removal, AlertedIncident record, Instant now) {
    Incident incident = record.getIncident();
    if (!incident.getAccount().equals(removal.getAccount())) {
      return record;
    }
    AlertedIncident.Builder changed = AlertedIncident.newBuilder(record);
    String name = removal.getRenamedTo();
    if (name != null) {
      return changed.setIncident(Incident.newBuilder(incident).setAccount(name).build()).build();
    }

    Incident ended =
        incident.getState() == IncidentState.RESOLVED
            ? incident
            : Incident.newBuilder(incident)
                .setState(IncidentState.RESOLVED)
                .setResolvedAt(now)
                .setResolution(REMOVED)
                .setBurnNanocreditsPerHour(0)
                .setActiveActions(List.of())
                .build();
    if (record.getAlerted().getState() == IncidentState.OPEN) {
      Alert alert =
          Alert.newBuilder()
              .setSubjectId(ended.getId())
              .setEvent(AlertEvent.RESOLVED)
              .setSeverity(ended.getSeverity())
              .setAt(now)
              .setSummary("%s is resolved: %s".formatted(ended.getCulprit(), ended.getResolution()))
              .setIncident(ended)
              .build();
      records.add(cluster.record(Topics.ALERTS, null, ended.getId(), alert));
    }
    return changed.setIncident(ended).setAlerted(ended).setAlertedAt(now).build();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  void send(Producer<String, byte[]> producer) {
    records.forEach(producer::send);
  }
}
