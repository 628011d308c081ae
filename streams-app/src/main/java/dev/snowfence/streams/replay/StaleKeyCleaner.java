package dev.snowfence.streams.replay;

import static dev.snowfence.kafka.KafkaFutures.await;

import com.google.common.base.Strings;
import dev.snowfence.core.encoding.ByteStore;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.Replay;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.topics.ExpiredDetail;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the keys that a new generation has not published again, and so does not believe in. The
 * topology runs meanwhile, so a deletion is committed only if nothing published its key before it.
 */
final class StaleKeyCleaner {
  private static final int KEYS_A_TRANSACTION = 10_000;
  private static final byte[] STALE = {};

  /** A deletion that is written again, since the start of its topic is about to be deleted. */
  private static final byte[] REPEATED = {1};

  private final KafkaCluster cluster;
  private final TopicScanner scanner;
  private final List<Partition> partitions = new ArrayList<>();
  private final Replay generation;
  private long deleted;

  /** Reads the derived topics. */
  StaleKeyCleaner(
      KafkaCluster cluster, TopicScanner scanner, ByteStore scratch, Replay generation) {
    this.cluster = cluster;
    this.scanner = scanner;
    this.generation = generation;

    for (Topic<?> topic : Topics.DERIVED) {
      List<Long> oldEnds = generation.getDerivedEnds().getOrDefault(topic.shortName(), List.of());
      List<Long> ends = scanner.ends(topic);
      for (int number = 0; number < oldEnds.size(); number++) {
        Partition partition =
            new Partition(
                topic, number, oldEnds.get(number), new LatestRecords(scratch, "stale-" + number));
        partition.readUpTo(ends.get(number));
        partitions.add(partition);
      }
    }

    // What was alerted stays on record, even if no row of usage is left of it.
    Set<String> alerted = scanner.latest(Topics.ALERTED_INCIDENTS).keySet();
    alerted.forEach(id -> new LatestRecords(scratch, "stale-0").put(Topics.INCIDENTS, id, null));
  }

  /** Returns how many there were. A transaction is open before and after. */
  long delete(Producer<String, byte[]> producer) {
    for (Partition partition : partitions) {
      List<String> keys = new ArrayList<>();
      partition.stale.forEach(
          partition.topic,
          (key, unused) -> {
            keys.add(key);
            if (keys.size() == KEYS_A_TRANSACTION) {
              partition.delete(producer, keys);
            }
          });
      partition.delete(producer, keys);
    }
    return deleted;
  }

  private final class Partition {
    final Topic<?> topic;
    final LatestRecords stale;
    private final int number;
    private final long oldEnd;
    private long read;

    Partition(Topic<?> topic, int number, long oldEnd, LatestRecords stale) {
      this.topic = topic;
      this.number = number;
      this.oldEnd = oldEnd;
      this.stale = stale;
    }

    void readUpTo(long end) {
      scanner.read(
          topic,
          number,
          read,
          end,
          record ->
              stale.put(
                  topic,
                  Strings.nullToEmpty(record.key()),
                  record.offset() < oldEnd ? verdict(record) : null));
      read = end;
    }

    /** An expired query's cost is still true, so consumers are not told that it is gone. */
    private byte @Nullable [] verdict(ConsumerRecord<String, byte[]> old) {
      if (!topic.equals(Topics.QUERY_COSTS) || generation.getCheckpoint().isEmpty()) {
        return old.value() == null ? null : STALE;
      }
      if (old.value() == null) {
        return REPEATED;
      }
      QueryCost cost = RecordDecoder.valueOf(Topics.QUERY_COSTS, old);
      return cost != null && new ExpiredDetail(generation.getExpired()).covers(cost) ? null : STALE;
    }

    /** Leaves the list empty. */
    void delete(Producer<String, byte[]> producer, List<String> keys) {
      while (!keys.isEmpty()) {
        List<Future<RecordMetadata>> sent =
            keys.stream()
                .map(key -> producer.send(cluster.record(topic, number, key, null)))
                .toList();
        producer.flush();
        long first = await(sent.get(0)).offset();
        boolean unbroken = await(sent.get(sent.size() - 1)).offset() == first + keys.size() - 1;
        readUpTo(first);

        if (!keys.removeIf(key -> stale.get(topic, key) == null) && unbroken) {
          producer.commitTransaction();
          deleted +=
              keys.stream().filter(key -> Arrays.equals(stale.get(topic, key), STALE)).count();
          keys.clear();
        } else {
          producer.abortTransaction();
        }
        producer.beginTransaction();
      }
    }
  }
}
