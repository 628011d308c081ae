package dev.snowfence.service.history;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import dev.snowfence.connectors.actuator.ActionRequestLog;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.ImportStatus;
import dev.snowfence.events.MonthClosing;
import dev.snowfence.events.Position;
import dev.snowfence.events.Silence;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.SuspensionRecord;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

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
    moveClosings(other, writer);
    copySuspensions(other, writer);
    for (Silence silence : silences()) {
      writer.send(
          Topics.SILENCES, silence.getId(), Silence.newBuilder(silence).setAccount(other).build());
    }
    for (Expectation expectation : expectations()) {
      writer.send(
          Topics.EXPECTATIONS,
          expectation.getId(),
          Expectation.newBuilder(expectation).setAccount(other).build());
    }
    for (ActionRequest stop : ActionRequestLog.ownStops(installation.cluster(), account)) {
      String id = RecordKeys.digest(stop.getId(), other);
      writer.send(
          Topics.REQUESTS, id, ActionRequest.newBuilder(stop).setId(id).setAccount(other).build());
    }
  }

  /** Otherwise a closed month would be taken from the old name, and charged to the new again. */
  private void moveClosings(String other, UsageWriter writer) {
    latest(Topics.CLOSINGS)
        .forEach(
            (key, part) -> {
              List<ChargebackEntry> moved =
                  part.getEntries().stream()
                      .map(
                          entry ->
                              entry.getAccount().equals(account)
                                  ? ChargebackEntry.newBuilder(entry).setAccount(other).build()
                                  : entry)
                      .toList();
              if (!moved.equals(part.getEntries())) {
                writer.send(
                    Topics.CLOSINGS, key, MonthClosing.newBuilder(part).setEntries(moved).build());
              }
            });
  }

  /** What they saved is worked out from the queries, which go by the new name. */
  private void copySuspensions(String other, UsageWriter writer) {
    List<SuspensionRecord> steps = new ArrayList<>();
    installation.cluster().readAll(Topics.SUSPENSIONS, TopicReader.values(steps::add));
    for (SuspensionRecord step : steps) {
      if (step.getCommand().getAccount().equals(account)) {
        SuspendCommand moved =
            SuspendCommand.newBuilder(step.getCommand()).setAccount(other).build();
        writer.send(
            Topics.SUSPENSIONS,
            RecordKeys.of(other, moved.getId()),
            SuspensionRecord.newBuilder(step).setCommand(moved).build());
      }
    }
  }

  void delete(UsageWriter writer) {
    positions().keySet().forEach(key -> writer.send(Topics.POSITIONS, key, null));
    imports().forEach(status -> writer.send(Topics.IMPORTS, status.getId(), null));
    expectations().forEach(each -> writer.send(Topics.EXPECTATIONS, each.getId(), null));
  }

  private Map<String, Position> positions() {
    String prefix = RecordKeys.of(account, "");
    return Maps.filterKeys(latest(Topics.POSITIONS), key -> key.startsWith(prefix));
  }

  private Collection<ImportStatus> imports() {
    return Collections2.filter(
        latest(Topics.IMPORTS).values(), status -> status.getAccount().equals(account));
  }

  private Collection<Expectation> expectations() {
    return Collections2.filter(
        latest(Topics.EXPECTATIONS).values(), each -> each.getAccount().equals(account));
  }

  private Collection<Silence> silences() {
    return Collections2.filter(
        latest(Topics.SILENCES).values(),
        silence -> account.equalsIgnoreCase(silence.getAccount()));
  }

  private <V extends SpecificRecord> Map<String, V> latest(Topic<V> topic) {
    try (TopicScanner scanner = new TopicScanner(installation.cluster())) {
      return scanner.latest(topic);
    }
  }
}
