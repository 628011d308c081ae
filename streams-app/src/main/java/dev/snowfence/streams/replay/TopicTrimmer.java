package dev.snowfence.streams.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.CheckpointRange;
import dev.snowfence.events.Replay;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaFutures;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;

/** Deletes the starts of the topics that grow with every query. */
public record TopicTrimmer(KafkaCluster cluster, Admin admin) {
  private static final ImmutableList<Topic<?>> TRIMMED =
      ImmutableList.of(Topics.USAGE, Topics.CHECKPOINTS, Topics.QUERY_COSTS);

  /** With no limit on time or size, Kafka still deletes nothing by itself. */
  private static final Map<String, String> DELETABLE =
      Map.of(
          TopicConfig.RETENTION_MS_CONFIG,
          "-1",
          TopicConfig.RETENTION_BYTES_CONFIG,
          "-1",
          TopicConfig.CLEANUP_POLICY_CONFIG,
          "compact,delete");

  /** Deletes nothing, but throws unless Kafka would. */
  public void prepare() {
    try {
      String costs = cluster.name(Topics.QUERY_COSTS);
      if (onlyCompacts(TopicSetup.settings(admin, costs))) {
        TopicSetup.alter(
            admin, costs, DELETABLE, new AlterConfigsOptions(), TopicTrimmer::onlyCompacts);
      }
      TRIMMED.forEach(topic -> deleteBefore(topic, List.of(0L)));
    } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException e) {
      // The second includes a missing right, and a cluster that has no such request.
      throw new UserError(
          "Kafka refuses to delete records, which retention needs. Give Snowfence Delete on %s, and set cleanup.policy=compact,delete on the last, or give it AlterConfigs to do so. %s"
              .formatted(
                  String.join(", ", Lists.transform(TRIMMED, cluster::name)), ErrorMessages.of(e)),
          e);
    }
  }

  private static boolean onlyCompacts(Map<String, String> settings) {
    return TopicConfig.CLEANUP_POLICY_COMPACT.equals(
        settings.get(TopicConfig.CLEANUP_POLICY_CONFIG));
  }

  /** For a generation that has derived all from its checkpoint, and published it again. */
  void trim(Replay derived) {
    if (derived.getCheckpoint().isEmpty()) {
      return;
    }
    prepare(); // The topic may have been made anew since.
    deleteBefore(
        Topics.QUERY_COSTS,
        requireNonNull(derived.getDerivedEnds().get(Topics.QUERY_COSTS.shortName())));
    deleteBefore(Topics.USAGE, Lists.transform(derived.getCheckpoint(), CheckpointRange::getCut));
    deleteBefore(
        Topics.CHECKPOINTS,
        derived.getCheckpoint().stream()
            .map(range -> range.getRecords() == 0 ? 0 : range.getFirst())
            .toList());
  }

  private void deleteBefore(Topic<?> topic, List<Long> offsets) {
    Map<TopicPartition, RecordsToDelete> deletions = new HashMap<>();
    for (int partition = 0; partition < offsets.size(); partition++) {
      deletions.put(
          new TopicPartition(cluster.name(topic), partition),
          RecordsToDelete.beforeOffset(offsets.get(partition)));
    }
    KafkaFutures.await(admin.deleteRecords(deletions).all());
  }
}
