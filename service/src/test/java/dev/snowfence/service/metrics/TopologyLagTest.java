package dev.snowfence.service.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Progress;
import dev.snowfence.events.Stage;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.topics.Topics;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedBroker.class)
class TopologyLagTest {
  @Test
  @Tag("slow")
  void recordsThatWaitBehindALongSettlementCountThoughTheyAreCommitted(KafkaCluster cluster)
      throws Exception {
    try (Producer<String, byte[]> producer = cluster.transactionalProducer("test");
        Admin admin = cluster.admin();
        TopologyLag lag = new TopologyLag(cluster)) {
      producer.beginTransaction();
      for (int offset = 0; offset < 10; offset++) {
        producer.send(cluster.record(Topics.USAGE, 0, "key", null)).get();
      }
      Progress settlingTheThird =
          new Progress("usage", Stage.SETTLE, 0, 0, 0L, 0L, 1, 1, 3L, null, 0L, false);
      producer.send(cluster.record(Topics.PROGRESS, 0, "key", settlingTheThird)).get();
      producer.commitTransaction();
      admin
          .alterConsumerGroupOffsets(
              StreamsApp.applicationId(cluster.prefix(), 0),
              Map.of(new TopicPartition(cluster.name(Topics.USAGE), 0), new OffsetAndMetadata(11)))
          .all()
          .get();
      try (TopicScanner scanner = new TopicScanner(cluster)) {
        // Both reads wait for the commit's marker.
        scanner.read(Topics.USAGE, record -> {});
        scanner.read(Topics.PROGRESS, record -> {});
      }

      // Eight records, and the marker.
      assertThat(lag.read().get(0).value()).isEqualTo(9);
    }
  }
}
