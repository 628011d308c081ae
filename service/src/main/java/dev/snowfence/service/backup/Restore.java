package dev.snowfence.service.backup;

import static dev.snowfence.kafka.KafkaFutures.await;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Layout;
import dev.snowfence.events.Replay;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.events.Silence;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.streams.topology.StoredProgress;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.RulesVersion;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Fills empty topics from a backup, and has the rest derived again. Until the copy is whole, a mark
 * keeps every other command out of the topics, and the same restore goes on where it stopped.
 */
public record Restore(BackupFile backup, Installation installation, Consumer<String> status) {
  /** For the poller to learn what became of an incident that was open. */
  private static final Duration SILENCE = Duration.ofHours(1);

  private static final String WHO = "restore";
  private static final int RECORDS_BETWEEN_NEWS = 1_000;

  public void run() throws IOException, InterruptedException {
    List<Replay> replays = new ArrayList<>();
    backup.read(
        entry -> {
          if (entry.topic().equals(Topics.REPLAYS) && entry.value() != null) {
            replays.add(Topics.REPLAYS.serde().decode(entry.value()));
          }
        });
    OffsetTranslation offsets = new OffsetTranslation(replays);
    copy(begin(), offsets);

    List<Silence> silences = silences();
    try (UsageWriter writer = cluster().writer(WHO)) {
      for (Replay replay : generations(replays, offsets)) {
        writer.send(Topics.REPLAYS, RecordKeys.of(replay.getGeneration()), replay);
      }
      ActionRequest stop =
          Requester.unverified(WHO)
              .request(Action.STOP, null, Instant.now())
              .setReason(reason())
              .build();
      writer.send(Topics.REQUESTS, stop.getId(), stop);
      silences.forEach(silence -> writer.send(Topics.SILENCES, silence.getId(), silence));
      writer.send(Topics.LAYOUT, mark(), null);
      writer.commit();
    }
    new Rebuild(installation, status).await();
    // Their hour begins anew, since the rebuild may have taken most of it.
    for (Silence silence : silences) {
      Silence renewed = Silence.newBuilder(silence).setUntil(Instant.now().plus(SILENCE)).build();
      cluster().write(Topics.SILENCES, silence.getId(), renewed);
    }
  }

  /** Returns how many records each partition has from an earlier try. */
  private Map<Topic<?>, List<Long>> begin() {
    installation.folder().database().checkFilledFrom(installation.usage().id());
    Map<Topic<?>, List<Long>> present;
    try (TopicScanner scanner = new TopicScanner(cluster())) {
      present = Maps.toMap(Topics.ALL, scanner::ends);
    }
    String unfinished = installation.usage().unfinishedRestore();
    if (!mark().equals(unfinished)) {
      boolean used =
          unfinished != null
              || present.entrySet().stream()
                  .filter(topic -> !topic.getKey().equals(Topics.LAYOUT))
                  .anyMatch(topic -> topic.getValue().stream().anyMatch(end -> end > 0));
      if (used || installation.usage().partitions() != backup.partitions()) {
        throw new UserError(
            "Snowfence already has %s there, so nothing was restored. Give a new --data-dir, and on your own cluster a new kafka.prefix."
                .formatted(used ? "data" : "topics with other partitions"));
      }
      cluster().write(Topics.LAYOUT, mark(), new Layout(backup.partitions()));
    }
    return present;
  }

  /** With no transaction, whose markers would take up offsets. */
  private void copy(Map<Topic<?>, List<Long>> present, OffsetTranslation offsets)
      throws IOException {
    Map<String, String> bulk =
        Map.of(
            ProducerConfig.BATCH_SIZE_CONFIG, "524288",
            ProducerConfig.LINGER_MS_CONFIG, "200",
            ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    cluster().framing().registerAll();
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    try (Producer<String, byte[]> producer = cluster().with(bulk).producer()) {
      backup.read(
          entry -> {
            if (outcome.isDone()) {
              await(outcome);
            }
            long offset = offsets.end(entry.topic(), entry.partition());
            offsets.count(entry);
            long first = requireNonNull(present.get(entry.topic())).get(entry.partition());
            if (offset >= first && !entry.topic().equals(Topics.REPLAYS)) {
              send(producer, entry, offset, outcome);
            }
          });
      producer.flush();
    }
    outcome.complete(null);
    await(outcome);
  }

  private void send(
      Producer<String, byte[]> producer,
      BackupFile.Entry entry,
      long offset,
      CompletableFuture<Void> outcome) {
    if (offset % RECORDS_BETWEEN_NEWS == 0) {
      status.accept("Restoring %s".formatted(entry.topic().shortName()));
    }
    String topic = cluster().name(entry.topic());
    var unused =
        producer.send(
            new ProducerRecord<>(
                topic, entry.partition(), entry.timestamp(), entry.key(), entry.value()),
            (written, failure) -> {
              if (failure != null || written.offset() != offset) {
                outcome.completeExceptionally(
                    failure != null
                        ? failure
                        : new KafkaException(
                            "Something else has written to %s. Restore into new topics."
                                .formatted(topic)));
                producer.close(Duration.ZERO); // So that no later record takes its place.
              }
            });
  }

  /**
   * The backup's generations, one more that has announced all of usage, and a request for the next.
   * Whatever was still to be announced, the original has probably sent since.
   */
  private List<Replay> generations(List<Replay> backedUp, OffsetTranslation offsets) {
    List<Replay> replays = new ArrayList<>(backedUp.stream().map(offsets::translate).toList());
    Replay last = replays.isEmpty() ? StoredProgress.first(0) : replays.get(replays.size() - 1);
    Replay started =
        replays.stream()
            .filter(replay -> replay.getPhase() != ReplayPhase.REQUESTED)
            .reduce(StoredProgress.first(0), (earlier, later) -> later);
    List<Long> ends =
        IntStream.range(0, backup.partitions())
            .mapToObj(partition -> offsets.end(Topics.USAGE, partition))
            .toList();
    replays.add(
        Replay.newBuilder(started)
            .setGeneration(last.getGeneration() + 1)
            .setPhase(ReplayPhase.DERIVING)
            .setTold(ends)
            .build());
    replays.add(
        Replay.newBuilder(last)
            .setGeneration(last.getGeneration() + 2)
            .setPhase(ReplayPhase.REQUESTED)
            .setAt(Instant.now())
            .setRulesVersion(RulesVersion.VERSION)
            .build());
    return replays.stream()
        .map(replay -> Replay.newBuilder(replay).setUsageTopic(installation.usage().id()).build())
        .toList();
  }

  /** An open incident would otherwise page at once, and its commands could be carried out again. */
  private List<Silence> silences() {
    try (TopicScanner scanner = new TopicScanner(cluster())) {
      Instant now = Instant.now();
      return scanner.latest(Topics.ALERTS).values().stream()
          .filter(alert -> alert.getIncident() != null && alert.getEvent() != AlertEvent.RESOLVED)
          .map(Alert::getSubjectId)
          .map(
              incident ->
                  Silence.newBuilder()
                      .setId(RecordKeys.digest(WHO, incident, now).substring(0, 12))
                      .setIncidentId(incident)
                      .setFrom(now)
                      .setUntil(now.plus(SILENCE))
                      .setWho(WHO)
                      .setWhy(reason())
                      .build())
          .toList();
    }
  }

  private String reason() {
    return "Restored from the backup of " + backup.takenAt().truncatedTo(ChronoUnit.SECONDS) + ".";
  }

  private String mark() {
    return TopicSetup.RESTORE_MARK + backup.takenAt();
  }

  private KafkaCluster cluster() {
    return installation.cluster();
  }
}
