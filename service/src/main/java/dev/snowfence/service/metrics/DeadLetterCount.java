package dev.snowfence.service.metrics;

import dev.snowfence.events.DeadLetter;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.topics.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts the usage records that were set aside, once each though a replay sends them again. */
public final class DeadLetterCount implements MetricsProbe {
  private final TopicReader<DeadLetter> letters;
  private final Map<Integer, Long> lastOffsets = new HashMap<>();
  private long count;

  public DeadLetterCount(KafkaCluster cluster) {
    letters = cluster.reader(Topics.DEAD_LETTERS);
  }

  @Override
  public List<StoredMetric.Sample> read() {
    letters.readAvailable(
        TopicReader.values(
            letter -> {
              if (letter.getOffset() > lastOffsets.getOrDefault(letter.getPartition(), -1L)) {
                lastOffsets.put(letter.getPartition(), letter.getOffset());
                count++;
              }
            }));
    return List.of(StoredMetric.DEAD_LETTERS_TOTAL.of((double) count));
  }

  @Override
  public void close() {
    letters.close();
  }
}
