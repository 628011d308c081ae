package dev.snowfence.streams.replay;

import static dev.snowfence.kafka.KafkaFutures.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.credits.Amounts;
import dev.snowfence.events.DagRunCost;
import dev.snowfence.events.Replay;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.streams.store.ScratchStore;
import dev.snowfence.streams.topology.StoredProgress;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
class StaleKeyCleanerTest {
  @Test
  void aKeyThatIsPublishedAgainAfterTheScanIsNotDeleted(KafkaCluster cluster, @TempDir Path folder)
      throws IOException {
    try (TopicScanner scanner = new TopicScanner(cluster);
        ScratchStore scratch = new ScratchStore(folder.resolve("scratch"));
        Producer<String, byte[]> topology = cluster.producer();
        Producer<String, byte[]> sweeper = cluster.transactionalProducer("replay")) {
      Stream.of("stale", "early", "late").forEach(key -> publish(cluster, topology, key));
      Replay generation =
          Replay.newBuilder(new StoredProgress("usage", 1, 1, Map.of()).replay())
              .setDerivedEnds(Map.of(Topics.DAG_RUNS.shortName(), scanner.ends(Topics.DAG_RUNS)))
              .build();

      publish(cluster, topology, "early");
      StaleKeyCleaner stale = new StaleKeyCleaner(cluster, scanner, scratch, generation);
      publish(cluster, topology, "late");
      sweeper.beginTransaction();
      long deleted = stale.delete(sweeper);
      sweeper.commitTransaction();

      assertThat(deleted).isEqualTo(1);
      assertThat(scanner.latest(Topics.DAG_RUNS)).containsOnlyKeys("early", "late");
    }
  }

  private static void publish(KafkaCluster cluster, Producer<String, byte[]> producer, String key) {
    await(
        producer.send(
            cluster.record(
                Topics.DAG_RUNS, null, key, new DagRunCost("acme", "nightly", key, Amounts.ZERO))));
  }
}
