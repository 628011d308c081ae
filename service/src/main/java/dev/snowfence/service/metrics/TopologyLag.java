package dev.snowfence.service.metrics;

import dev.snowfence.events.Progress;
import dev.snowfence.events.Replay;
import dev.snowfence.events.Stage;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaFutures;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.topics.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * How far the current generation is behind usage. It is asked of Kafka, so a dead one shows too.
 */
public final class TopologyLag implements MetricsProbe {
  private final TopicReader<Replay> replays;
  private final TopicReader<Progress> progress;
  private final Map<Integer, Progress> settling = new HashMap<>();
  private final Map<Integer, Progress> judging = new HashMap<>();
  private final KafkaCluster cluster;
  private final TopicScanner scanner;
  private final Admin admin;
  private int generation;

  public TopologyLag(KafkaCluster cluster) {
    replays = cluster.reader(Topics.REPLAYS);
    progress = cluster.reader(Topics.PROGRESS);
    this.cluster = cluster;
    scanner = new TopicScanner(cluster);
    admin = cluster.admin();
  }

  @Override
  public List<StoredMetric.Sample> read() {
    replays.readAvailable(TopicReader.values(replay -> generation = replay.getGeneration()));
    progress.readAvailable(
        TopicReader.values(
            latest ->
                (latest.getStage() == Stage.SETTLE ? settling : judging)
                    .put(latest.getPartition(), latest)));
    List<Long> ends = scanner.readableEnds(Topics.USAGE);
    String group = StreamsApp.applicationId(cluster.prefix(), generation);
    Map<TopicPartition, OffsetAndMetadata> committed =
        KafkaFutures.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    long lag = 0;
    for (int partition = 0; partition < ends.size(); partition++) {
      OffsetAndMetadata at =
          committed.get(new TopicPartition(cluster.name(Topics.USAGE), partition));
      lag += Math.max(0, ends.get(partition) - (at == null ? 0 : worked(partition, at.offset())));
    }
    return List.of(StoredMetric.LAG_RECORDS.of((double) lag, "consumer", "topology"));
  }

  /** Records that wait in either stage's store are committed, but not worked on. */
  private long worked(int partition, long committed) {
    Progress priced = settling.get(partition);
    if (priced == null || priced.getGeneration() != generation) {
      return committed;
    }
    Progress last = judging.get(partition);
    long judged = last != null && last.getGeneration() == generation ? last.getDone() : 0;
    if (judged < priced.getDone()) {
      return Math.min(committed, judged);
    }
    return priced.getBegun() > priced.getDone()
        ? Math.min(committed, priced.getBegun() - 1)
        : committed;
  }

  @Override
  public void close() {
    try (admin;
        progress;
        scanner) {
      replays.close();
    }
  }
}
