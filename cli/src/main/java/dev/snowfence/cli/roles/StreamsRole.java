package dev.snowfence.cli.roles;

import com.google.common.base.Throwables;
import dev.snowfence.cli.folder.Site;
import dev.snowfence.connectors.kafka.Answers;
import dev.snowfence.connectors.kafka.EventLog;
import dev.snowfence.connectors.kafka.Feed;
import dev.snowfence.connectors.kafka.TopicSetup;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.streams.topology.Mode;
import dev.snowfence.streams.topology.Outset;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** The topology. Its state is in the data folder, so one process there runs it at a time. */
public final class StreamsRole {
  public static final String LOCK = "streams";

  private static final Duration REST = Duration.ofMillis(200);

  private final Site site;
  private final Mode mode;
  private final Feed replays;
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
  private @Nullable StreamsApp app;
  private int generation;

  private StreamsRole(Site site, Mode mode) {
    this.site = site;
    this.mode = mode;
    replays = EventLog.on(site.cluster()).feed(Topics.REPLAYS);
  }

  public static Optional<Role> open(Site site) throws IOException {
    return Role.alone(site.folder(), LOCK, () -> openLocked(site, Mode.SERVICE));
  }

  /** For a caller that holds the folder's {@link #LOCK}. */
  public static Role openLocked(Site site, Mode mode) {
    StreamsRole streams = new StreamsRole(site, mode);
    return new Role(streams::keepRunning, streams::close);
  }

  /** For a brief visit, which would only take partitions from a service and give them back. */
  public static Optional<Role> openUnlessServed(Site site) throws IOException {
    return isServedElsewhere(site) ? Optional.empty() : open(site);
  }

  private Duration keepRunning() {
    // An instance that was cut off during a replay must not go on with the state that it replaced.
    replays.read(
        Duration.ZERO,
        (key, value) -> {
          if (value != null && Topics.REPLAYS.serde().decode(value).getGeneration() > generation) {
            stop();
          }
        });
    Throwable died = fault.get();
    if (died != null) {
      stop();
      fault.set(null);
      Throwables.throwIfUnchecked(died);
      throw new KafkaException(died);
    }
    if (app == null) {
      app = start();
    }
    return REST;
  }

  private StreamsApp start() {
    // A failure in the middle of a transaction would cost the topology its local state.
    site.cluster().framing().registerAll();
    Map<String, String> settings = new HashMap<>(site.cluster().clientSettings());
    // Its own topics hold the ledger, which must be as safe as the rows that it came from.
    settings.putIfAbsent(StreamsConfig.REPLICATION_FACTOR_CONFIG, "" + site.usage().replicas());
    settings.putIfAbsent(
        StreamsConfig.topicPrefix(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG),
        TopicSetup.leastInSync(site.usage().replicas()));
    try (Lineage lineage = new Lineage(site)) {
      Outset outset = lineage.soFar();
      generation = outset.generation();
      return StreamsApp.start(
          settings,
          site.cluster().prefix(),
          site.cluster().framing(),
          site.folder().streamsState(),
          outset,
          mode,
          fault::set);
    }
  }

  private void stop() {
    if (app != null) {
      app.close();
      app = null;
    }
  }

  private void close() {
    try (replays) {
      stop();
    }
  }

  /** A member stays listed for a while after it stops, so this folder's own do not count. */
  public static boolean isServedElsewhere(Site site) {
    if (site.isEmbedded()) {
      return false;
    }
    String instance = StreamsApp.instanceId(site.folder().streamsState());
    try (Admin admin = site.cluster().admin();
        Lineage lineage = new Lineage(site)) {
      String group =
          StreamsApp.applicationId(site.cluster().prefix(), lineage.lastReplay().getGeneration());
      return Answers.await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
          .flatMap(described -> described.members().stream())
          .anyMatch(member -> !member.groupInstanceId().orElse("").startsWith(instance));
    } catch (GroupIdNotFoundException e) {
      return false;
    }
  }
}
