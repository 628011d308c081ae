package dev.snowfence.streams.topology;

import static dev.snowfence.topics.Topic.RetentionPolicy.LATEST;
import static dev.snowfence.topics.Topic.RetentionPolicy.WHOLE;

import dev.snowfence.kafka.TopicSetup.StreamsTopic;
import dev.snowfence.streams.store.TaskStore;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;

/**
 * Two stages: a task for each partition prices its warehouses, and one task judges the accounts.
 */
public final class CostTopology {
  private static final String CHANGES = "changes";

  private CostTopology() {}

  /** Each published value leaves through {@code framing}. */
  public static Topology build(
      String prefix,
      Serializer<byte[]> framing,
      Properties settings,
      StoredProgress storedProgress,
      TopologyMode mode) {
    StreamsBuilder builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(settings)));
    builder.addStateStore(TaskStore.builder(UsageProcessor.STORE));
    builder.addStateStore(TaskStore.builder(AccountProcessor.STORE));
    OutputRouter sinks =
        new OutputRouter(
            prefix,
            changesTopic(settings.getProperty(StreamsConfig.APPLICATION_ID_CONFIG)),
            framing);

    List<String> inputs =
        new ArrayList<>(List.of(Topics.USAGE.name(prefix), Topics.TURNS.name(prefix)));
    if (!storedProgress.replay().getCheckpoint().isEmpty()) {
      inputs.add(Topics.CHECKPOINTS.name(prefix));
    }

    builder.stream(inputs, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()).withName("usage"))
        .process(
            () -> new UsageProcessor(prefix, storedProgress),
            Named.as("settle"),
            UsageProcessor.STORE)
        .split(Named.as("settled-"))
        .branch(
            (key, output) -> output.destination().equals(AccountProcessor.STORE),
            Branched.withConsumer(
                changes -> sinks.publish(judge(changes, storedProgress, mode), "summed"), CHANGES))
        .defaultBranch(Branched.withConsumer(rest -> sinks.publish(rest, "settled"), "results"));
    return builder.build();
  }

  /** The topics in which Kafka Streams keeps an application's state and passes on its changes. */
  public static List<StreamsTopic> ownTopics(String applicationId, int partitions) {
    return List.of(
        new StreamsTopic(changelog(applicationId, UsageProcessor.STORE), LATEST, partitions),
        new StreamsTopic(accountChangelog(applicationId), LATEST, 1),
        new StreamsTopic(changesTopic(applicationId), WHOLE, 1));
  }

  public static String accountChangelog(String applicationId) {
    return changelog(applicationId, AccountProcessor.STORE);
  }

  private static String changelog(String applicationId, String store) {
    return applicationId + "-" + store + "-changelog";
  }

  public static String changesTopic(String applicationId) {
    return applicationId + "-" + CHANGES + "-repartition";
  }

  private static KStream<String, EncodedOutput> judge(
      KStream<String, EncodedOutput> changes, StoredProgress storedProgress, TopologyMode mode) {
    return changes
        .mapValues(EncodedOutput::value, Named.as("change-values"))
        .repartition(
            Repartitioned.with(Serdes.String(), Serdes.ByteArray())
                .withName(CHANGES)
                .withNumberOfPartitions(1))
        .process(
            () -> new AccountProcessor(storedProgress, mode),
            Named.as("sum"),
            AccountProcessor.STORE);
  }
}
