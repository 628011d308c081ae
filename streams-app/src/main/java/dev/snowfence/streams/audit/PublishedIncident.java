package dev.snowfence.streams.audit;

import dev.snowfence.errors.UserError;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Command;
import dev.snowfence.events.Delivery;
import dev.snowfence.events.DeliveryOutcome;
import dev.snowfence.events.Incident;
import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/** All that was published about one incident. */
record PublishedIncident(
    Incident incident,
    List<Alert> alerts,
    List<Command> commands,
    List<ActionRequest> requests,
    List<ActionRecord> actions,
    List<Delivery> deliveries) {

  /** The id is an incident's, or that of a command in {@code report actions}. */
  static PublishedIncident of(String id, TopicScanner scanner) {
    String incidentId =
        Stream.concat(
                read(scanner, Topics.COMMANDS, command -> command.getId().equals(id)).stream()
                    .map(Command::getIncidentId),
                read(scanner, Topics.ACTIONS, action -> action.getCommandId().equals(id)).stream()
                    .map(ActionRecord::getIncidentId))
            .findFirst()
            .orElse(id);
    List<Incident> versions =
        read(scanner, Topics.INCIDENTS, each -> each.getId().equals(incidentId));
    if (versions.isEmpty()) {
      throw new UserError(
          "'%s' is not the id of an incident, or of a command about one. For the ids, run: snowfence report incidents"
              .formatted(id));
    }
    List<Command> commands =
        read(scanner, Topics.COMMANDS, each -> each.getIncidentId().equals(incidentId));
    List<ActionRecord> actions =
        read(scanner, Topics.ACTIONS, each -> each.getIncidentId().equals(incidentId));
    Set<String> commandIds = new HashSet<>();
    commands.forEach(command -> commandIds.add(command.getId()));
    actions.forEach(action -> commandIds.add(action.getCommandId()));
    return new PublishedIncident(
        versions.get(versions.size() - 1),
        read(scanner, Topics.ALERTS, each -> each.getSubjectId().equals(incidentId)),
        commands,
        read(scanner, Topics.REQUESTS, each -> commandIds.contains(each.getCommandId())),
        actions,
        read(
            scanner,
            Topics.DELIVERIES,
            each ->
                each.getAlert().getSubjectId().equals(incidentId)
                    && (each.getOutcome() != DeliveryOutcome.PENDING || each.getAttempts() > 0)));
  }

  /** The queries that the incident, an alert or a command has named. */
  Set<String> queryIds() {
    Set<String> ids = new HashSet<>(incident.getTopQueryIds());
    for (Alert alert : alerts) {
      Incident told = alert.getIncident();
      if (told != null) {
        ids.addAll(told.getTopQueryIds());
      }
    }
    commands.forEach(command -> ids.addAll(command.getQueryIds()));
    return ids;
  }

  private static <V extends SpecificRecord> List<V> read(
      TopicScanner scanner, Topic<V> topic, Predicate<V> wanted) {
    List<V> found = new ArrayList<>();
    scanner.read(
        topic,
        scanner.readableEnds(topic),
        record ->
            RecordDecoder.valuesOf(topic, record).stream().filter(wanted).forEach(found::add));
    return found;
  }
}
