package dev.snowfence.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.topics.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads ranges of offsets of any topic, one committed record at a time. To follow one topic as it
 * grows, use {@link KafkaCluster#reader}, which is built on this.
 */
public final class TopicScanner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopicScanner.class);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration STALL_NOTICE = Duration.ofSeconds(10);

  /** Short, since the next request to the broker queues behind a waiting fetch. */
  private static final int FETCH_WAIT_MS = 20;

  /** Longer than a broker takes to abort the transaction of a topology that was killed. */
  private static final Duration STALL_TIMEOUT = Duration.ofMinutes(11);

  /** What to do with each record. */
  @FunctionalInterface
  public interface Visitor {
    void visit(ConsumerRecord<String, byte[]> record);
  }

  private final KafkaCluster cluster;
  private final Consumer<String, byte[]> consumer;
  private final Duration stallTimeout;
  private @Nullable Admin admin;

  public TopicScanner(KafkaCluster cluster) {
    this(cluster, IsolationLevel.READ_COMMITTED);
  }

  public TopicScanner(KafkaCluster cluster, IsolationLevel isolation) {
    this(cluster, isolation, FETCH_WAIT_MS, STALL_TIMEOUT);
  }

  TopicScanner(
      KafkaCluster cluster, IsolationLevel isolation, int fetchWaitMs, Duration stallTimeout) {
    this.cluster = cluster;
    this.stallTimeout = stallTimeout;
    consumer =
        cluster.consumer(
            Map.of(
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                fetchWaitMs,
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                isolation.toString()));
  }

  /** Each partition's first offset, which is 0 unless records were deleted. */
  public List<Long> starts(Topic<?> topic) {
    List<TopicPartition> partitions = partitions(topic);
    return partitions.stream().map(consumer.beginningOffsets(partitions)::get).toList();
  }

  /** Each partition's end, past any open transaction and so past every commit made so far. */
  public List<Long> ends(Topic<?> topic) {
    List<TopicPartition> partitions = partitions(topic);
    return partitions.stream().map(highWatermarks(partitions)::get).toList();
  }

  /** Each partition's end as far as it can be read without waiting for an open transaction. */
  public List<Long> readableEnds(Topic<?> topic) {
    List<TopicPartition> partitions = partitions(topic);
    return partitions.stream().map(stableOffsets(partitions)::get).toList();
  }

  /** For each partition, an offset before which no record has a timestamp of that time or later. */
  public List<Long> startsAt(Topic<?> topic, Instant time) {
    List<Long> ends = readableEnds(topic); // First, so that what comes meanwhile is not missed.
    List<TopicPartition> partitions = partitions(topic);
    var newest = listOffsets(partitions, OffsetSpec.maxTimestamp());
    var found = consumer.offsetsForTimes(Maps.toMap(partitions, each -> time.toEpochMilli()));
    List<Long> starts = new ArrayList<>();
    for (TopicPartition each : partitions) {
      OffsetAndTimestamp first = found.get(each);
      // A broker also finds nothing when it looks in a segment that compaction has emptied.
      long last = requireNonNull(newest.get(each)).timestamp();
      boolean allOlder = last >= 0 && last < time.toEpochMilli();
      starts.add(first != null ? first.offset() : allOlder ? ends.get(each.partition()) : 0);
    }
    return starts;
  }

  /** Reads every record that was committed before this call. */
  public void read(Topic<?> topic, Visitor visitor) {
    read(topic, ends(topic), visitor);
  }

  /** The last value of each key that is not deleted, in the order of the keys. */
  public <V extends SpecificRecord> Map<String, V> latest(Topic<V> topic) {
    Map<String, V> values = new TreeMap<>();
    read(
        topic,
        record -> {
          String key = Strings.nullToEmpty(record.key());
          if (record.value() == null) {
            values.remove(key);
          } else {
            RecordDecoder.valuesOf(topic, record).forEach(value -> values.put(key, value));
          }
        });
    return values;
  }

  public void read(Topic<?> topic, List<Long> ends, Visitor visitor) {
    for (int partition = 0; partition < ends.size(); partition++) {
      read(topic, partition, 0, ends.get(partition), visitor);
    }
  }

  /** Reads from one offset up to, but not including, another. */
  public void read(Topic<?> topic, int partition, long from, long to, Visitor visitor) {
    TopicPartition source = new TopicPartition(cluster.name(topic), partition);
    consumer.assign(List.of(source));
    consumer.seek(source, from);
    pollUntil(
        source,
        to,
        record -> {
          if (record.offset() < to) {
            visitor.visit(record);
          }
        });
  }

  /** Assigns the whole topic from its start, unless that is done already. */
  @CanIgnoreReturnValue
  Set<TopicPartition> follow(Topic<?> topic) {
    if (consumer.assignment().isEmpty()) {
      // Without asking the broker, so that a missing topic fails a read instead of seeming empty.
      consumer.assign(
          topic.partitioned()
              ? partitions(topic)
              : List.of(new TopicPartition(cluster.name(topic), 0)));
    }
    return consumer.assignment();
  }

  void poll(Duration wait, Visitor visitor) {
    consumer.poll(wait).forEach(visitor::visit);
  }

  /** Polls until each partition has reached its end. The last batch may go past it. */
  void pollUntil(Map<TopicPartition, Long> ends, Visitor visitor) {
    ends.forEach((partition, end) -> pollUntil(partition, end, visitor));
  }

  private void pollUntil(TopicPartition source, long end, Visitor visitor) {
    Stopwatch stalled = Stopwatch.createStarted();
    boolean mentioned = false;
    for (long at = consumer.position(source); at < end; at = consumer.position(source)) {
      poll(POLL, visitor);
      if (consumer.position(source) > at) {
        stalled.reset().start();
      } else if (stalled.elapsed().compareTo(stallTimeout) > 0) {
        throw new TimeoutException(
            "Reading %s has stalled at offset %d of %d".formatted(source, at, end));
      } else if (!mentioned && stalled.elapsed().compareTo(STALL_NOTICE) > 0) {
        mentioned = true;
        LOG.info(
            "Waiting for an open transaction on {}. That of a killed service ends when it is started again, or within 10 minutes.",
            source.topic());
      }
    }
  }

  /** The consumer's own end offsets stop at an open transaction, hiding commits made after it. */
  Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions) {
    return Maps.transformValues(
        listOffsets(partitions, OffsetSpec.latest()), ListOffsetsResultInfo::offset);
  }

  Map<TopicPartition, Long> stableOffsets(Collection<TopicPartition> partitions) {
    return consumer.endOffsets(partitions);
  }

  private Map<TopicPartition, ListOffsetsResultInfo> listOffsets(
      Collection<TopicPartition> partitions, OffsetSpec spec) {
    if (admin == null) {
      admin = cluster.admin();
    }
    return KafkaFutures.await(admin.listOffsets(Maps.toMap(partitions, each -> spec)).all());
  }

  private List<TopicPartition> partitions(Topic<?> topic) {
    return consumer.partitionsFor(cluster.name(topic)).stream()
        .map(info -> info.partition())
        .sorted()
        .map(number -> new TopicPartition(cluster.name(topic), number))
        .toList();
  }

  @Override
  public void close() {
    try (Admin unused = admin) {
      consumer.close();
    }
  }
}
