package dev.snowfence.kafka;

import static dev.snowfence.kafka.KafkaFutures.await;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.Layout;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topic.RetentionPolicy;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the topics that are missing, and refuses those that would lose data. Several processes
 * may do so at once.
 *
 * @param partitions of a partitioned topic, when the usage topic is created
 * @param replicas of each new topic; null for as many as usage has, and three at first
 */
public record TopicSetup(int partitions, @Nullable Integer replicas) {
  public static final TopicSetup DEFAULT = new TopicSetup(4, null);

  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
  private static final int ATTEMPTS = 200;
  private static final long PAUSE_MS = 50;

  /** Starts the key of layout that a restore keeps until it has filled the topics. */
  public static final String RESTORE_MARK = "restore of ";

  /**
   * The usage topic as it is.
   *
   * @param id is new each time that it is created
   * @param unfinishedRestore that restore's mark
   */
  public record Usage(
      String id, int partitions, int replicas, @Nullable String unfinishedRestore) {}

  /** A topic's settings that have the broker compress it again, more tightly than LZ4 does. */
  public static final ImmutableMap<String, String> ZSTD =
      ImmutableMap.of("compression.type", "zstd", "compression.zstd.level", "1");

  /** A topic of Kafka Streams. */
  public record StreamsTopic(String name, RetentionPolicy keeping, int partitions) {}

  /** The min.insync.replicas at which losing one broker loses no write and stops none. */
  public static String leastInSync(int replicas) {
    return replicas >= 3 ? "2" : "1";
  }

  /** Throws {@link UserError} with every problem found. */
  public Usage prepare(KafkaCluster cluster) {
    return prepare(cluster, Map.of());
  }

  /** With more settings for some topics, if they are missing. */
  public Usage prepare(KafkaCluster cluster, Map<Topic<?>, Map<String, String>> more) {
    try (Admin admin = cluster.admin()) {
      create(cluster, admin, new CreateTopicsOptions(), more);
      keepAlerts(cluster, admin, new AlterConfigsOptions());
      TopicDescription usage =
          described(check(cluster, admin, Topics.ALL), cluster.name(Topics.USAGE));
      String id = usage.topicId().toString();
      int count = usage.partitions().size();
      Map<String, Layout> layouts = layouts(cluster);
      if (!layouts.containsKey(id)) {
        cluster.write(Topics.LAYOUT, id, new Layout(count));
      }
      String restore = Iterables.find(layouts.keySet(), key -> key.startsWith(RESTORE_MARK), null);
      return new Usage(id, count, replicasOf(usage), restore);
    }
  }

  /** Fails as {@link #prepare} would, but changes nothing. Returns any usage topic's id. */
  public Optional<String> inspect(KafkaCluster cluster) {
    try (Admin admin = cluster.admin()) {
      List<Topic<?>> existing =
          create(cluster, admin, new CreateTopicsOptions().validateOnly(true), Map.of());
      if (existing.contains(Topics.ALERTS)
          && keepAlerts(cluster, admin, new AlterConfigsOptions().validateOnly(true))) {
        existing = existing.stream().filter(topic -> !topic.equals(Topics.ALERTS)).toList();
      }
      return Optional.ofNullable(check(cluster, admin, existing).get(cluster.name(Topics.USAGE)))
          .map(usage -> usage.topicId().toString());
    }
  }

  /**
   * Kafka Streams would create these itself, but with a segment.bytes that MSK refuses. It takes
   * them as it finds them. Its own settings for them still apply.
   *
   * @param more further settings, by topic
   */
  public static void createForStreams(
      KafkaCluster cluster,
      Admin admin,
      Usage usage,
      List<StreamsTopic> topics,
      Map<String, Map<String, String>> more) {
    Map<String, String> given = cluster.clientSettings();
    int copies = Integer.parseInt(given.getOrDefault("replication.factor", "" + usage.replicas()));
    Set<String> existing = await(admin.listTopics().names());
    List<NewTopic> missing = new ArrayList<>();
    for (StreamsTopic topic : topics) {
      if (!existing.contains(topic.name())) {
        NewTopic wanted =
            TopicCreator.topic(topic.name(), topic.keeping(), topic.partitions(), copies);
        wanted.configs().putAll(more.getOrDefault(topic.name(), Map.of()));
        Utils.entriesWithPrefix(given, "topic.")
            .forEach((key, value) -> wanted.configs().put(key, value.toString()));
        missing.add(wanted);
      }
    }
    new TopicCreator(admin, new CreateTopicsOptions()).create(missing);
    missing.forEach(topic -> settings(admin, topic.name())); // Waits until the brokers know it.
  }

  private static Map<String, TopicDescription> check(
      KafkaCluster cluster, Admin admin, List<Topic<?>> existing) {
    List<String> names = existing.stream().map(cluster::name).toList();
    Map<String, TopicDescription> topics = describe(admin, names);
    List<String> problems = new ArrayList<>();
    for (Topic<?> topic : existing) {
      String name = cluster.name(topic);
      Map<String, String> actual = settings(admin, name);
      retentionProblem(topic, name, actual).ifPresent(problems::add);
      if (topic.equals(Topics.USAGE)) {
        warnOfRisks(described(topics, name), actual);
      }
      int count = described(topics, name).partitions().size();
      if (!topic.partitioned() && count != 1) {
        problems.add(
            "%s has %d partitions, but its order needs exactly 1. Create it again with one, or set another kafka.prefix."
                .formatted(name, count));
      }
    }
    if (existing.contains(Topics.USAGE) && existing.contains(Topics.LAYOUT)) {
      TopicDescription usage = described(topics, cluster.name(Topics.USAGE));
      layoutProblem(cluster, usage)
          .or(() -> turnsProblem(topics.get(cluster.name(Topics.TURNS)), usage))
          .ifPresent(problems::add);
    }
    if (!problems.isEmpty()) {
      throw new UserError(
          "These Kafka topics would lose data:\n  " + String.join("\n  ", problems));
    }
    return topics;
  }

  /** Returns the topics that were there before. */
  @CanIgnoreReturnValue
  private List<Topic<?>> create(
      KafkaCluster cluster,
      Admin admin,
      CreateTopicsOptions options,
      Map<Topic<?>, Map<String, String>> more) {
    Set<String> existing = await(admin.listTopics().names());
    TopicCreator creator = new TopicCreator(admin, options);
    String name = cluster.name(Topics.USAGE);
    TopicDescription usage =
        existing.contains(name) ? described(describe(admin, List.of(name)), name) : null;
    int spread = usage == null ? partitions : usage.partitions().size();
    int copies =
        replicas != null
            ? replicas
            : usage == null ? creator.usualReplicas(cluster.prefix()) : replicasOf(usage);
    List<NewTopic> missing = new ArrayList<>();
    for (Topic<?> topic : Topics.ALL) {
      if (!existing.contains(cluster.name(topic))) {
        int count = topic.partitioned() ? spread : 1;
        NewTopic wanted = TopicCreator.topic(cluster.name(topic), topic.keeping(), count, copies);
        wanted.configs().putAll(more.getOrDefault(topic, Map.of()));
        missing.add(wanted);
      }
    }
    creator.create(missing);
    return Topics.ALL.stream().filter(topic -> existing.contains(cluster.name(topic))).toList();
  }

  private static int replicasOf(TopicDescription topic) {
    return topic.partitions().get(0).replicas().size();
  }

  /** Of what the cluster has fixed or hides, and so no setting of ours can mend. */
  private static void warnOfRisks(TopicDescription usage, Map<String, String> actual) {
    if (replicasOf(usage) >= 3 && "1".equals(actual.get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG))) {
      LOG.warn(
          "{} has min.insync.replicas=1, so losing one broker can lose writes. Have it raised to 2 for all of Snowfence's topics.",
          usage.name());
    }
    if (!actual.containsKey(TopicConfig.RETENTION_MS_CONFIG)) {
      LOG.warn(
          "Kafka does not show the retention of {}. Make sure that Snowfence's topics are kept for ever.",
          usage.name());
    }
  }

  private static Optional<String> turnsProblem(
      @Nullable TopicDescription turns, TopicDescription usage) {
    return Optional.ofNullable(turns)
        .filter(found -> found.partitions().size() != usage.partitions().size())
        .map(
            found ->
                "%s needs as many partitions as %s. Delete it, and it is created again."
                    .formatted(found.name(), usage.name()));
  }

  /**
   * 0.1.0 made the alerts topic with a retention of 30 days. Returns whether that is lifted now.
   * Without the right to do so, the check of the topics gives the command.
   */
  @CanIgnoreReturnValue
  private static boolean keepAlerts(
      KafkaCluster cluster, Admin admin, AlterConfigsOptions options) {
    String name = cluster.name(Topics.ALERTS);
    UnaryOperator<Map<String, String>> corrections =
        actual -> RetentionConfigs.corrections(Topics.ALERTS.keeping(), actual);
    Map<String, String> needed = corrections.apply(settings(admin, name));
    if (!needed.keySet().equals(Set.of(TopicConfig.RETENTION_MS_CONFIG))) {
      return false;
    }

    try {
      alter(admin, name, needed, options, actual -> !corrections.apply(actual).isEmpty());
      return true;
    } catch (AuthorizationException | PolicyViolationException e) {
      return false;
    }
  }

  /** Waits while the brokers still show outdated settings, as they do for a moment. */
  public static void alter(
      Admin admin,
      String topic,
      Map<String, String> wanted,
      AlterConfigsOptions options,
      Predicate<Map<String, String>> outdated) {
    List<AlterConfigOp> changes = new ArrayList<>();
    wanted.forEach(
        (key, value) -> changes.add(new AlterConfigOp(new ConfigEntry(key, value), OpType.SET)));
    await(admin.incrementalAlterConfigs(Map.of(resource(topic), changes), options).all());

    for (int attempt = 1;
        !options.shouldValidateOnly()
            && attempt < ATTEMPTS
            && outdated.test(settings(admin, topic));
        attempt++) {
      pause();
    }
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }

  public static Map<String, String> settings(Admin admin, String topic) {
    return onceKnown(() -> RetentionConfigs.shown(admin, resource(topic)));
  }

  private static Map<String, TopicDescription> describe(Admin admin, List<String> topics) {
    return onceKnown(() -> await(admin.describeTopics(topics).allTopicNames()));
  }

  private static Optional<String> retentionProblem(
      Topic<?> topic, String name, Map<String, String> actual) {
    Map<String, String> corrections = RetentionConfigs.corrections(topic.keeping(), actual);
    if (corrections.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "%s has %s. Run: kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic %s --add-config %s"
            .formatted(
                name,
                corrections.keySet().stream()
                    .map(key -> key + "=" + actual.get(key))
                    .collect(joining(" and ")),
                name,
                corrections.entrySet().stream().map(Object::toString).collect(joining(","))));
  }

  private static Map<String, Layout> layouts(KafkaCluster cluster) {
    Map<String, Layout> layouts = new HashMap<>();
    try (TopicReader<Layout> reader = cluster.reader(Topics.LAYOUT)) {
      reader.readAvailable(
          (key, layout) -> {
            if (layout == null) {
              layouts.remove(key);
            } else {
              layouts.putIfAbsent(key, layout);
            }
          });
    }
    return layouts;
  }

  /** Kafka does not remember how many partitions a topic began with, so a record does. */
  private static Optional<String> layoutProblem(KafkaCluster cluster, TopicDescription usage) {
    int now = usage.partitions().size();
    return Optional.ofNullable(layouts(cluster).get(usage.topicId().toString()))
        .map(Layout::getUsagePartitions)
        .filter(count -> count != now)
        .map(
            count ->
                "%s was created with %d partitions and now has %d, which parts warehouses from their history. Set another kafka.prefix and data folder, then backfill or import again."
                    .formatted(usage.name(), count, now));
  }

  private static TopicDescription described(Map<String, TopicDescription> topics, String name) {
    return requireNonNull(topics.get(name));
  }

  /** Brokers learn of a new topic a moment after the controller has made it. */
  private static <T> T onceKnown(Supplier<T> request) {
    for (int attempt = 1; ; attempt++) {
      try {
        return request.get();
      } catch (UnknownTopicOrPartitionException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
        pause();
      }
    }
  }

  private static void pause() {
    try {
      Thread.sleep(PAUSE_MS);
    } catch (InterruptedException interrupted) {
      throw new InterruptException(interrupted);
    }
  }
}
