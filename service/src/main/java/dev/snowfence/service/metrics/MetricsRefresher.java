package dev.snowfence.service.metrics;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.service.health.HealthChecks;
import dev.snowfence.service.health.RoleHealth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the figures fresh, each kind on a thread of its own. They also find the outages that roles
 * only wait through, as a consumer does for Kafka. None of them can fail the process.
 */
public final class MetricsRefresher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MetricsRefresher.class);
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Metrics metrics;
  private final HealthChecks health;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final List<Thread> threads = new ArrayList<>();

  public MetricsRefresher(Metrics metrics, HealthChecks health) {
    this.metrics = metrics;
    this.health = health;
  }

  public void start(String subject, MetricsProbe probe) {
    RoleHealth roleHealth = health.add(subject + " monitor");
    Thread thread = new Thread(() -> watch(probe, roleHealth), roleHealth.name());
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  private void watch(MetricsProbe probe, RoleHealth roleHealth) {
    try (probe) {
      do {
        refresh(probe, roleHealth);
      } while (!Uninterruptibles.awaitUninterruptibly(stopping, INTERVAL));
    }
  }

  /** What cannot be read is left out, since an old figure would pass for a fresh one. */
  void refresh(MetricsProbe probe, RoleHealth roleHealth) {
    boolean wasFailing = roleHealth.state() == RoleHealth.State.FAILING;
    try {
      metrics.show(probe, probe.read());
      roleHealth.working();
    } catch (RuntimeException e) {
      metrics.show(probe, List.of());
      roleHealth.troubled(ErrorMessages.of(e));
      if (!wasFailing && stopping.getCount() > 0) {
        LOG.warn("The {} will keep trying. {}", roleHealth.name(), ErrorMessages.of(e));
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
