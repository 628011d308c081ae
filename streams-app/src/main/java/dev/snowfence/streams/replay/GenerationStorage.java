package dev.snowfence.streams.replay;

import static dev.snowfence.kafka.KafkaFutures.await;

import dev.snowfence.kafka.Tombstones;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.kafka.TopicSetup.StreamsTopic;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.streams.store.ScratchStore;
import dev.snowfence.streams.topology.CostTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where each generation keeps its state: local files, and the topics that Kafka Streams owns. */
public record GenerationStorage(TopologyEnvironment environment, Admin admin) {
  private static final Logger LOG = LoggerFactory.getLogger(GenerationStorage.class);

  /** Creates the generation's topics, and removes what it must not start from or has read. */
  void prepare(int generation) throws IOException {
    for (int earlier = 0; earlier < generation; earlier++) {
      ScratchStore.remove(folder(earlier));
    }
    // A managed cluster may refuse this setting.
    Map<String, Map<String, String>> settings =
        environment.isEmbedded()
            ? Map.of(CostTopology.accountChangelog(applicationId(generation)), TopicSetup.ZSTD)
            : Map.of();
    TopicSetup.createForStreams(
        environment.cluster(), admin, environment.usage(), ownTopics(generation), settings);
    dropStateIfStale(generation);
    purgeChanges(applicationId(generation));
  }

  /** Kafka Streams purges only what it has read since it started, and a command ends too soon. */
  private void purgeChanges(String application) {
    TopicPartition changes = new TopicPartition(CostTopology.changesTopic(application), 0);
    OffsetAndMetadata read =
        await(admin.listConsumerGroupOffsets(application).partitionsToOffsetAndMetadata())
            .get(changes);
    if (read != null) {
      // Like Kafka Streams' own purge, it need not succeed.
      admin.deleteRecords(Map.of(changes, RecordsToDelete.beforeOffset(read.offset())));
    }
  }

  /** Files that lay unused while another instance worked may keep what that one has deleted. */
  private void dropStateIfStale(int generation) throws IOException {
    Path state = folder(generation);
    if (!environment.isEmbedded() && Files.exists(state)) {
      Duration unused =
          Duration.between(Files.getLastModifiedTime(state).toInstant(), Instant.now());
      // The first changelog speaks for both.
      if (unused.compareTo(
              Tombstones.longestAbsence(admin, ownTopicNames(generation).subList(0, 1)))
          > 0) {
        LOG.info("The files in {} are older than Kafka's tombstones, so they are restored.", state);
        ScratchStore.remove(state);
      }
    }
  }

  /** Call it while the topology runs. */
  public void markInUse(int generation) {
    var unused = folder(generation).toFile().setLastModified(System.currentTimeMillis());
  }

  boolean hasTopics(int generation) {
    return await(admin.listTopics().names()).containsAll(ownTopicNames(generation));
  }

  private List<StreamsTopic> ownTopics(int generation) {
    return CostTopology.ownTopics(applicationId(generation), environment.usage().partitions());
  }

  private List<String> ownTopicNames(int generation) {
    return ownTopics(generation).stream().map(StreamsTopic::name).toList();
  }

  /** Their groups are left for Kafka to expire. */
  void removeTopicsBefore(int next) {
    Set<String> existing = await(admin.listTopics().names());
    List<String> topics =
        IntStream.range(0, next)
            .boxed()
            .flatMap(generation -> ownTopicNames(generation).stream())
            .filter(existing::contains)
            .toList();
    for (Future<Void> deletion : admin.deleteTopics(topics).topicNameValues().values()) {
      try {
        await(deletion);
      } catch (UnknownTopicOrPartitionException e) {
        // Another instance was quicker.
      }
    }
  }

  public Path folder(int generation) {
    return environment.stateDirectory().resolve(applicationId(generation));
  }

  String applicationId(int generation) {
    return StreamsApp.applicationId(environment.cluster().prefix(), generation);
  }
}
