package dev.snowfence.cli.metrics;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.snowfence.cli.Messages;
import dev.snowfence.cli.config.Configuration;
import dev.snowfence.cli.folder.Disk;
import dev.snowfence.cli.health.Health;
import dev.snowfence.cli.health.Vitals;
import dev.snowfence.connectors.database.Database;
import dev.snowfence.connectors.kafka.Cluster;
import dev.snowfence.connectors.notifier.Destination;
import dev.snowfence.connectors.sink.SinkProgress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the figures fresh, each kind on a thread of its own. They also find the outages that roles
 * only wait through, as a consumer does for Kafka. None of them can fail the process.
 */
public final class Monitors implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Monitors.class);
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Metrics metrics;
  private final Health health;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final List<Thread> threads = new ArrayList<>();

  public Monitors(Metrics metrics, Health health) {
    this.metrics = metrics;
    this.health = health;
  }

  public void database(Database database, Configuration configuration) {
    start("database", new StoredFigures(database, configuration, InstantSource.system()));
  }

  public void disk(Disk disk) {
    start(
        "disk",
        () -> {
          disk.checkRoom();
          return List.of();
        });
  }

  public void kafka(Cluster cluster) {
    start("Kafka", new TopologyLag(cluster.impatient()));
  }

  public void sinkLag(Cluster cluster, Database database) {
    start("sink lag", new SinkLag(new SinkProgress(cluster.impatient(), database)));
  }

  public void deadLetters(Cluster cluster) {
    start("dead letters", new DeadLetterCount(cluster.impatient()));
  }

  public void deliveries(Cluster cluster, List<Destination> destinations) {
    List<String> receivers = destinations.stream().map(Destination::name).toList();
    start("deliveries", new DeliveryCounts(cluster.impatient(), receivers));
  }

  private void start(String subject, Probe probe) {
    Vitals vitals = health.add(subject + " monitor");
    Thread thread = new Thread(() -> watch(probe, vitals), vitals.name());
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  private void watch(Probe probe, Vitals vitals) {
    try (probe) {
      do {
        refresh(probe, vitals);
      } while (!Uninterruptibles.awaitUninterruptibly(stopping, INTERVAL));
    }
  }

  /** What cannot be read is left out, since an old figure would pass for a fresh one. */
  void refresh(Probe probe, Vitals vitals) {
    boolean wasFailing = vitals.state() == Vitals.State.FAILING;
    try {
      metrics.show(probe, probe.read());
      vitals.working();
    } catch (RuntimeException e) {
      metrics.show(probe, List.of());
      vitals.troubled(Messages.of(e));
      if (!wasFailing && stopping.getCount() > 0) {
        LOG.warn("The {} will keep trying. {}", vitals.name(), Messages.of(e));
      }
    }
  }

  /** A monitor only reads, so one that is waiting for an answer is left. */
  @Override
  public void close() {
    stopping.countDown();
    threads.forEach(thread -> Uninterruptibles.joinUninterruptibly(thread, GRACE));
  }
}
