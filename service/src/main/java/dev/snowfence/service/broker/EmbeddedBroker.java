package dev.snowfence.service.broker;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.apache.kafka.server.common.MetadataVersion;
import org.apache.kafka.storage.internals.checkpoint.CleanShutdownFileHandler;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A one-node Kafka cluster inside this process, which listens on loopback only. */
public final class EmbeddedBroker implements AutoCloseable {
  /** The largest topics take much less disk this way than as their producers send them. */
  public static final ImmutableMap<Topic<?>, Map<String, String>> TOPIC_SETTINGS =
      Maps.toMap(
          List.of(Topics.QUERY_COSTS, Topics.COSTS, Topics.TAG_HOURS, Topics.CHARGEBACK),
          topic -> TopicSetup.ZSTD);

  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);
  private static final String HOST = "127.0.0.1";
  private static final int NODE = 1;

  /** The controller agrees to a stop at once, unless a failed write has killed it. */
  private static final Duration CONTROLLED_SHUTDOWN_TIMEOUT = Duration.ofSeconds(5);

  private static final Duration ROLL_INTERVAL = Duration.ofSeconds(5);

  /** Longer than the pauses of an import, which compaction would slow. */
  private static final Duration QUIET_BEFORE_COMPACTION = Duration.ofMinutes(1);

  private static final long LEAST_ROLLED_BYTES = 256 * 1024;

  /** A log may leave one in so many bytes unrolled, which keeps a large one's files few. */
  private static final int UNROLLED_SHARE = 20;

  private final ControllerServer controller;
  private final BrokerServer broker;

  /** As {@link KafkaRaftServer} does it, whose stop would wait five minutes for the controller. */
  private EmbeddedBroker(KafkaConfig config) {
    var stored =
        KafkaRaftServer.initializeLogDirs(
            config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
    SharedServer shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            new Metrics(),
            CompletableFuture.completedFuture(
                QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
            List.of(),
            new StandardFaultHandlerFactory(),
            ServerSocketFactory.INSTANCE);
    controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    broker = new BrokerServer(shared);
  }

  /**
   * Returns once the broker takes requests. A new directory is formatted first.
   *
   * @param security {@link BrokerLogin#brokerSettings}, or none for a test's open broker
   */
  public static EmbeddedBroker start(Path directory, int port, Map<String, String> security)
      throws IOException {
    String logs = directory.toAbsolutePath().toString();
    if (logs.contains(",")) {
      throw new IOException(
          "Kafka cannot keep its data in %s, because the path has a comma. Choose another data folder."
              .formatted(logs));
    }
    if (!Files.exists(directory.resolve("meta.properties"))) {
      format(logs, Uuid.randomUuid(), NODE);
    }
    Properties settings = settings(logs, port);
    settings.putAll(security);
    EmbeddedBroker node = new EmbeddedBroker(KafkaConfig.fromProps(settings, false));
    node.controller.startup();
    node.broker.startup();
    long every = ROLL_INTERVAL.toMillis();
    var unused =
        node.broker
            .kafkaScheduler()
            .schedule("roll", () -> node.rollQuietLogs(Instant.now()), 0, every);
    return node;
  }

  /**
   * Kafka neither compacts nor purges a log's last segment, and rolls it only when more is written.
   * So what an import or a replay has outdated would otherwise stay on disk.
   */
  void rollQuietLogs(Instant now) {
    for (UnifiedLog log : broker.logManager().allLogs()) {
      LogSegment last = log.activeSegment();
      Duration quiet = log.config().compact ? QUIET_BEFORE_COMPACTION : ROLL_INTERVAL;
      if ((log.config().compact || log.logStartOffset() > last.baseOffset())
          && last.size() > Math.max(LEAST_ROLLED_BYTES, log.size() / UNROLLED_SHARE)
          && last.lastModified() < now.minus(quiet).toEpochMilli()) {
        try {
          log.roll();
        } catch (IOException | KafkaException e) {
          LOG.debug("Could not roll {}, which may just have been deleted", log.name(), e);
        }
      }
    }
  }

  /** Has the next start check the end of every log, as it does after a crash. */
  public static void markUncleanShutdown(Path directory) throws IOException {
    Files.deleteIfExists(directory.resolve(CleanShutdownFileHandler.CLEAN_SHUTDOWN_FILE_NAME));
  }

  public static String address(int port) {
    return HOST + ":" + port;
  }

  /** Binds the port to see that it is free, and returns it. Port 0 finds a free one. */
  public static int freePort(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddresses.forString(HOST))) {
      return socket.getLocalPort();
    }
  }

  /** Prepares a node's empty directory, as kafka-storage.sh does. */
  public static void format(String logs, Uuid cluster, int node) throws IOException {
    try {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setNodeId(node)
          .setClusterId(cluster.toString())
          .addDirectory(logs)
          .setMetadataLogDirectory(logs)
          .setControllerListenerName("CONTROLLER")
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .run();
    } catch (Exception e) {
      throw new IOException("Cannot set up Kafka's data in " + logs + ": " + e.getMessage(), e);
    }
  }

  private static Properties settings(String logs, int port) throws IOException {
    Properties settings = new Properties();
    try (var defaults = EmbeddedBroker.class.getResourceAsStream("broker.properties")) {
      settings.load(defaults);
    }
    int controllerPort = freePort(0);
    while (controllerPort == port) {
      controllerPort = freePort(0);
    }
    String clients = "CLIENTS://" + address(port);
    settings.put("node.id", Integer.toString(NODE));
    settings.put("log.dirs", logs);
    settings.put("listeners", clients + ",CONTROLLER://" + address(controllerPort));
    settings.put("advertised.listeners", clients);
    settings.put("controller.quorum.voters", NODE + "@" + address(controllerPort));
    return settings;
  }

  @Override
  public void close() {
    broker.shutdown(CONTROLLED_SHUTDOWN_TIMEOUT);
    controller.shutdown();
  }
}
