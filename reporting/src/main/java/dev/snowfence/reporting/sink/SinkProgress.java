package dev.snowfence.reporting.sink;

import com.google.common.collect.Maps;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.tables.GenerationTables;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicIdPartition;
import org.jspecify.annotations.Nullable;

/**
 * Tells any process how far the sink has got. A condition never blocks on the sink: ask it again
 * until it holds, stepping a sink or pausing in between.
 */
public final class SinkProgress implements AutoCloseable {
  private final KafkaCluster cluster;
  private final Database database;
  private final Admin admin;

  public SinkProgress(KafkaCluster cluster, Database database) {
    this.cluster = cluster;
    this.database = database;
    admin = cluster.admin();
  }

  /** Holds once the database has all that is in the topics now, and no rebuild is under way. */
  public BooleanSupplier caughtUp() {
    Map<TopicIdPartition, Long> ends = ends();
    return () ->
        holds(
            session -> {
              Map<TopicIdPartition, Long> stored = SinkOffsets.stored(session);
              return GenerationTables.areWhole(session)
                  && ends.entrySet().stream()
                      .allMatch(end -> stored.getOrDefault(end.getKey(), -1L) >= end.getValue());
            });
  }

  /** Nothing holds of a damaged file, which the sink will replace. */
  private boolean holds(Function<DatabaseSession, Boolean> condition) {
    return !database.isSuspect() && database.readOr(false, condition);
  }

  /** How many offsets the database is behind the topics. */
  public long lag() {
    Map<TopicIdPartition, Long> ends = ends();
    Map<TopicIdPartition, Long> stored = database.read(SinkOffsets::stored);
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - stored.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  private Map<TopicIdPartition, Long> ends() {
    Set<TopicIdPartition> partitions = SinkOffsets.partitions(cluster, admin);
    // Uncommitted ends, because a transaction's markers reach its partitions one at a time.
    ListOffsetsResult offsets =
        admin.listOffsets(
            Maps.toMap(
                partitions.stream().map(TopicIdPartition::topicPartition).toList(),
                partition -> OffsetSpec.latest()),
            new ListOffsetsOptions(IsolationLevel.READ_UNCOMMITTED));
    return Maps.toMap(
        partitions, p -> SinkOffsets.answer(offsets.partitionResult(p.topicPartition())).offset());
  }

  /** Holds once the reports show all that follows from a poll or an import. */
  public BooleanSupplier complete(String poll) {
    int partitions = SinkOffsets.usage(cluster, admin).size();
    Sql settled =
        Sql.of("SELECT COUNT(DISTINCT usage_partition) FROM settled_polls WHERE poll = ?", poll);
    return new BooleanSupplier() {
      private @Nullable BooleanSupplier rest;

      @Override
      public boolean getAsBoolean() {
        if (rest == null && holds(session -> session.number(settled) >= partitions)) {
          rest = caughtUp();
        }
        return rest != null && rest.getAsBoolean();
      }
    };
  }

  @Override
  public void close() {
    admin.close();
  }
}
