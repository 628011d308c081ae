package dev.snowfence.connectors.snowflakesink;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.connectors.snowflakesink.SinkSchema.TableOffsets;
import dev.snowfence.errors.Backoff;
import dev.snowfence.errors.UserError;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaFutures;
import dev.snowfence.kafka.Tombstones;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps tables in Snowflake a mirror of the aggregate topics, in rounds that are far apart. The
 * service elects one sink for each schema, and {@link SinkSchema} fences any other.
 */
public final class SnowflakeSink {
  private static final Logger LOG = LoggerFactory.getLogger(SnowflakeSink.class);
  private static final Duration FIRST_RETRY = Duration.ofMinutes(1);

  /**
   * Where and how often to write.
   *
   * @param schema its database's name and its own, exactly as Snowflake stores them
   */
  public record Settings(SnowflakeLogin signIn, List<String> schema, Duration interval) {
    /** The same for all who write to this schema. */
    public String job() {
      return "snowflake-sink-" + RecordKeys.digest(signIn.url(), schema).substring(0, 8);
    }
  }

  private final Settings settings;
  private final KafkaCluster cluster;
  private final InstantSource clock;

  private final Backoff backoff;
  private Instant due = Instant.MIN;

  private Optional<String> trouble = Optional.empty();

  public SnowflakeSink(Settings settings, KafkaCluster cluster, InstantSource clock) {
    this.settings = settings;
    this.cluster = cluster;
    this.clock = clock;
    backoff = new Backoff(FIRST_RETRY, settings.interval);
  }

  /**
   * Writes a round if one is due. A failure is logged and never thrown, so that it stops no other
   * role. Retries grow as far apart as the rounds, because each may wake the warehouse.
   */
  public void step() {
    Instant now = clock.instant();
    if (now.isBefore(due)) {
      return;
    }
    try {
      round();
      due = now.plus(settings.interval);
      backoff.reset();
      trouble = Optional.empty();
    } catch (UserError | KafkaException e) {
      Duration retry = backoff.nextPause();
      LOG.warn(
          "Could not write to the Snowflake schema {}, and will try again in {} min. {}",
          String.join(".", settings.schema),
          retry.toMinutes(),
          e.getMessage());
      trouble = Optional.of(String.valueOf(e.getMessage()));
      due = clock.instant().plus(retry);
    }
  }

  /** Why the latest round failed. */
  public Optional<String> trouble() {
    return trouble;
  }

  private void round() {
    try (Admin admin = cluster.admin();
        TopicScanner scanner = new TopicScanner(cluster);
        SnowflakeSession session = new SnowflakeSession(settings.signIn, "sink")) {
      Map<SinkTable<?>, TableOffsets> ends = new LinkedHashMap<>();
      Instant now = clock.instant();
      for (SinkTable<?> table : SnowflakeSinkTables.ALL) {
        ends.put(
            table,
            new TableOffsets(id(admin, table.topic), scanner.readableEnds(table.topic), now));
      }
      // Kafka is asked, because reading the checkpoints in Snowflake would wake the warehouse.
      String group = cluster.prefix() + settings.job();
      var written =
          KafkaFutures.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
      if (written.entrySet().containsAll(offsets(ends).entrySet())) {
        return;
      }
      SinkSchema destination = new SinkSchema(session, settings.schema);
      Map<String, TableOffsets> stored = destination.sign(id(admin, Topics.USAGE));
      ends.forEach(
          (table, end) ->
              new TableCopier<>(table, end, destination)
                  .run(
                      stored.get(table.name),
                      Tombstones.longestAbsence(cluster, admin, List.of(table.topic)),
                      scanner));
      try {
        KafkaFutures.await(admin.alterConsumerGroupOffsets(group, offsets(ends)).all());
      } catch (UnknownMemberIdException e) {
        LOG.info("An older Snowfence is still in the group {}, so it keeps the offsets", group);
      }
    }
  }

  private String id(Admin admin, Topic<?> topic) {
    String name = cluster.name(topic);
    var described = KafkaFutures.await(admin.describeTopics(List.of(name)).allTopicNames());
    return requireNonNull(described.get(name)).topicId().toString();
  }

  private Map<TopicPartition, OffsetAndMetadata> offsets(
      Map<SinkTable<?>, TableOffsets> checkpoints) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    checkpoints.forEach(
        (table, checkpoint) -> {
          for (int partition = 0; partition < checkpoint.offsets().size(); partition++) {
            offsets.put(
                new TopicPartition(cluster.name(table.topic), partition),
                new OffsetAndMetadata(checkpoint.offsets().get(partition), checkpoint.topicId()));
          }
        });
    return offsets;
  }
}
