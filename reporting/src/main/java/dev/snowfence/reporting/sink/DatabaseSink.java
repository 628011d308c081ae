package dev.snowfence.reporting.sink;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.NoticeTable;
import dev.snowfence.reporting.tables.GenerationTables;
import dev.snowfence.reporting.tables.LabelSetWriter;
import dev.snowfence.reporting.tables.MirroredRecord;
import dev.snowfence.reporting.tables.TopicMirror;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicIdPartition;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps the database a mirror of the topics. A batch is stored with its offsets in one transaction,
 * and only if the stored offsets are still those it was read from, so neither a crash nor a second
 * sink can apply a record twice or out of order.
 */
public final class DatabaseSink implements AutoCloseable {
  /** Few, so that they are garbage before the collector would copy them. */
  private static final int POLL_RECORDS = 2_000;

  /** A commit writes every page that was touched, so a backlog is stored in long batches. */
  private static final Duration LONGEST_BATCH = Duration.ofSeconds(3);

  /** A batch ends once no more records come in this time. */
  private static final Duration LULL = Duration.ofMillis(50);

  private static final int FETCH_BYTES = 2 * 1024 * 1024;
  private static final Duration TOPIC_CHECK_INTERVAL = Duration.ofSeconds(2);

  private final KafkaCluster cluster;
  private final Database database;
  private final Admin admin;
  private final Consumer<String, byte[]> consumer;
  private final Supplier<Set<TopicIdPartition>> partitions;
  private final CaughtUpTime caughtUp;
  private DatabaseSession session;

  /** Where both the consumer and the database stand. Empty when they may differ. */
  private Map<TopicIdPartition, Long> positions = Map.of();

  /** Where the topics ended when the tables began to be filled. Empty once they are whole. */
  private Map<TopicPartition, Long> fillUpTo = Map.of();

  /** Creates or migrates the database, and replaces a damaged file. */
  public DatabaseSink(KafkaCluster cluster, Database database) {
    this(cluster, database, InstantSource.system());
  }

  public DatabaseSink(KafkaCluster cluster, Database database, InstantSource clock) {
    this.cluster = cluster;
    this.database = database;
    database.replaceIfDamaged();
    session = database.write();
    admin = cluster.admin();
    caughtUp = new CaughtUpTime(cluster, admin, clock);
    consumer =
        cluster.consumer(
            Map.of(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG, POLL_RECORDS,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, FETCH_BYTES));
    partitions =
        Suppliers.memoizeWithExpiration(
            () -> SinkOffsets.partitions(cluster, admin), TOPIC_CHECK_INTERVAL);
  }

  /**
   * Stores one batch, waiting up to {@code wait} for it. After an exception nothing is lost, and
   * the next step takes up from the stored offsets.
   */
  public void step(Duration wait) {
    if (session.needsReopening() || database.isSuspect()) {
      session.close();
      if (database.isSuspect()) {
        database.replaceIfDamaged();
      }
      session = database.write();
      positions = Map.of();
    }
    if (!positions.keySet().equals(partitions.get())) {
      align();
    }
    Map<TopicIdPartition, Long> from = positions;
    positions = Map.of();
    if (caughtUp.rewindIfStale(session, consumer, this::rewind)) {
      return;
    }
    ConsumerRecords<String, byte[]> first = consumer.poll(wait);
    if (!reached(from).equals(from)) {
      session.transaction(
          () -> {
            if (SinkOffsets.stored(session).equals(from)) {
              long generation = GenerationTables.finished(session);
              storeBatch(first);
              SinkOffsets.store(session, reached(from));
              if (GenerationTables.finished(session) != generation) {
                rewind();
              }
            }
          });
    }

    Map<TopicIdPartition, Long> to = reached(from);
    if (SinkOffsets.stored(session).equals(to)) {
      positions = to;
      endFillingAt(to);
    }
  }

  private void endFillingAt(Map<TopicIdPartition, Long> offsets) {
    if (!NoticeTable.isFilling(session)) {
      return;
    }
    if (fillUpTo.isEmpty()) {
      fillUpTo = consumer.endOffsets(consumer.assignment());
    }

    if (fillUpTo.entrySet().stream()
        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue())) {
      fillUpTo = Map.of();
      session.transaction(
          () -> {
            if (SinkOffsets.stored(session).equals(offsets)) {
              NoticeTable.endFilling(session);
            }
          });
    }
  }

  /** Has the tables filled from the topics' starts, which mends any wrong row. */
  private void rewind() {
    String replays = cluster.name(Topics.REPLAYS);
    TopicMirror.clearAll(session);
    Map<TopicIdPartition, Long> offsets = SinkOffsets.stored(session);
    offsets.replaceAll((partition, offset) -> partition.topic().equals(replays) ? offset : 0L);
    SinkOffsets.store(session, offsets);
    NoticeTable.beginFilling(session);
  }

  /** Positions, unlike the records' offsets, pass transaction markers and aborted records. */
  private Map<TopicIdPartition, Long> reached(Map<TopicIdPartition, Long> from) {
    return Maps.toMap(from.keySet(), partition -> consumer.position(partition.topicPartition()));
  }

  private void storeBatch(ConsumerRecords<String, byte[]> first) {
    Stopwatch clock = Stopwatch.createStarted();
    LabelSetWriter sets = new LabelSetWriter();
    ConsumerRecords<String, byte[]> records = first;
    while (!records.isEmpty()) {
      for (TopicMirror<?> mirror : TopicMirror.ALL) {
        apply(mirror, sets, records);
      }
      if (clock.elapsed().compareTo(LONGEST_BATCH) >= 0) {
        return;
      }
      records = consumer.poll(LULL);
    }
  }

  private <V extends SpecificRecord> void apply(
      TopicMirror<V> mirror, LabelSetWriter sets, ConsumerRecords<String, byte[]> records) {
    List<MirroredRecord<V>> changes = new ArrayList<>();
    for (ConsumerRecord<String, byte[]> record : records.records(cluster.name(mirror.topic()))) {
      V value = RecordDecoder.valueOf(mirror.topic(), record);
      if (value != null || record.value() == null) {
        changes.add(
            new MirroredRecord<>(requireNonNullElse(record.key(), ""), value, record.offset()));
      }
    }
    mirror.apply(session, sets, changes);
  }

  /**
   * Empties the tables of any topic that is new to the database, and seeks to the stored offsets.
   */
  private void align() {
    Map<TopicIdPartition, Long> offsets = new HashMap<>();
    // Asked afresh: acting on an old topic id would undo another sink's work.
    Set<TopicIdPartition> current = SinkOffsets.partitions(cluster, admin);
    String usageTopic = SinkOffsets.usage(cluster, admin).iterator().next().topicId().toString();
    session.transaction(
        () -> {
          database.belongTo(session, usageTopic);
          Map<TopicIdPartition, Long> stored = SinkOffsets.stored(session);
          for (TopicMirror<?> mirror : TopicMirror.ALL) {
            String topic = cluster.name(mirror.topic());
            if (current.stream().noneMatch(p -> p.topic().equals(topic) && stored.containsKey(p))) {
              if (stored.keySet().stream().anyMatch(p -> p.topic().equals(topic))) {
                mirror.makeRoomForNewTopic(session);
              }
              mirror.clear(session);
              NoticeTable.beginFilling(session);
            }
          }
          current.forEach(partition -> offsets.put(partition, stored.getOrDefault(partition, 0L)));
          SinkOffsets.store(session, offsets);
        });
    consumer.assign(current.stream().map(TopicIdPartition::topicPartition).toList());
    offsets.forEach((partition, offset) -> consumer.seek(partition.topicPartition(), offset));
    fillUpTo = Map.of();
    positions = offsets;
  }

  @Override
  public void close() {
    try (admin;
        consumer) {
      session.close();
    }
  }
}
