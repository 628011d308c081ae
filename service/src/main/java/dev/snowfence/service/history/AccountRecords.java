package dev.snowfence.service.history;

import com.google.common.collect.Maps;
import dev.snowfence.connectors.silence.Silences;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.ImportStatus;
import dev.snowfence.events.Position;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What other topics than usage keep under an account's name. */
record AccountRecords(Installation installation, String account) {
  boolean hasPositions() {
    return !positions().isEmpty();
  }

  /** Whatever held the actuator back under the old name must do so under the new. */
  void moveTo(String other, UsageWriter writer) {
    // Each topic is read before it is written, since a reader waits for the open transaction.
    boolean otherHasPositions = new AccountRecords(installation, other).hasPositions();
    positions()
        .forEach(
            (key, value) -> {
              writer.send(Topics.POSITIONS, key, null);
              if (!otherHasPositions) {
                writer.send(
                    Topics.POSITIONS,
                    RecordKeys.of(other) + key.substring(RecordKeys.of(account).length()),
                    value);
              }
            });
    for (ImportStatus status : imports()) {
      writer.send(
          Topics.IMPORTS,
          status.getId(),
          ImportStatus.newBuilder(status).setAccount(other).build());
    }
    for (Silence silence : silences()) {
      writer.send(
          Topics.SILENCES, silence.getId(), Silence.newBuilder(silence).setAccount(other).build());
    }
    for (ActionRequest stop : stopsInForce()) {
      String id = RecordKeys.digest(stop.getId(), other);
      writer.send(
          Topics.REQUESTS, id, ActionRequest.newBuilder(stop).setId(id).setAccount(other).build());
    }
  }

  void delete(UsageWriter writer) {
    positions().keySet().forEach(key -> writer.send(Topics.POSITIONS, key, null));
    imports().forEach(status -> writer.send(Topics.IMPORTS, status.getId(), null));
  }

  private Map<String, Position> positions() {
    Map<String, Position> positions = new LinkedHashMap<>();
    try (TopicReader<Position> reader = installation.cluster().reader(Topics.POSITIONS)) {
      reader.readToEnd((key, value) -> positions.compute(key, (unused, old) -> value));
    }
    String prefix = RecordKeys.of(account, "");
    return Maps.filterKeys(positions, key -> key.startsWith(prefix));
  }

  private Collection<ImportStatus> imports() {
    try (ImportLog log = new ImportLog(installation)) {
      return Maps.filterValues(log.all(), status -> status.getAccount().equals(account)).values();
    }
  }

  private List<Silence> silences() {
    try (Silences silences = new Silences(installation.cluster())) {
      silences.catchUp();
      return silences.all().stream()
          .filter(silence -> account.equalsIgnoreCase(silence.getAccount()))
          .toList();
    }
  }

  /** A stop of every account needs no copy. */
  private List<ActionRequest> stopsInForce() {
    List<ActionRequest> stops = new ArrayList<>();
    try (TopicReader<ActionRequest> reader = installation.cluster().reader(Topics.REQUESTS)) {
      reader.readToEnd(
          TopicReader.values(
              request -> {
                boolean own = account.equals(request.getAccount());
                if (request.getAction() == Action.RESUME && (own || request.getAccount() == null)) {
                  stops.clear();
                } else if (request.getAction() == Action.STOP && own) {
                  stops.add(request);
                }
              }));
    }
    return stops;
  }
}
