package dev.snowfence.service.broker;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.events.Layout;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaUsageWriter;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.topics.Topics;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedBroker.class)
class UsageWriterTest {
  /** An outage is told in the same way as this refusal, but only after a minute. */
  @Test
  @Tag("slow")
  void aSendThatIsRefusedFailsAtOnceAndNotOnlyAtTheCommit(KafkaCluster cluster) {
    try (UsageWriter writer = new KafkaUsageWriter(cluster, "import")) {
      assertThatThrownBy(() -> writer.send(Topics.LAYOUT, "k".repeat(5_000_000), new Layout(1)))
          .isInstanceOf(RecordTooLargeException.class);
    }
  }
}
