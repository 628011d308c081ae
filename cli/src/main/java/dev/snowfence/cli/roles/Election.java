package dev.snowfence.cli.roles;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.AbstractScheduledService;
import com.google.common.util.concurrent.Service.State;
import dev.snowfence.cli.folder.Site;
import dev.snowfence.connectors.kafka.Cluster;
import dev.snowfence.connectors.kafka.Lease;
import dev.snowfence.connectors.kafka.ReplacedException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A role that one process on the cluster plays, while the others stand by. The election only says
 * whose turn it is: what keeps a former holder from writing is that the role fences it.
 */
final class Election {
  private static final Logger LOG = LoggerFactory.getLogger(Election.class);
  private static final Duration GLANCE = Duration.ofMillis(200);

  private final Cluster cluster;
  private final String job;
  private final Supplier<Role> opener;
  private @Nullable Candidacy candidacy;
  private @Nullable Role role;

  private Election(Cluster cluster, String job, Supplier<Role> opener) {
    this.cluster = cluster;
    this.job = job;
    this.opener = opener;
  }

  /** All who use an embedded broker share its folder, whose lock then decides alone. */
  static Optional<Role> open(Site site, String job, Supplier<Role> opener) throws IOException {
    return Role.alone(
        site.folder(), job, site.isEmbedded() ? opener : () -> of(site.cluster(), job, opener));
  }

  static Role of(Cluster cluster, String job, Supplier<Role> opener) {
    Election election = new Election(cluster, job, opener);
    return new Role(election::step, election::trouble, election::standsBy, election::withdraw);
  }

  private Duration step() {
    if (candidacy == null) {
      candidacy = new Candidacy(cluster, job);
      candidacy.startAsync();
    }
    if (candidacy.state() == State.FAILED) {
      Throwable fault = candidacy.failureCause();
      withdraw();
      Throwables.throwIfUnchecked(fault);
      throw new IllegalStateException(fault);
    }
    if (!candidacy.elected) {
      resign();
      return GLANCE;
    }
    if (role == null) {
      LOG.info("This process is now the {}", job);
      role = opener.get();
    }
    try {
      return role.step().get();
    } catch (ReplacedException e) {
      // The lease may seem ours still, and to open the role again would fence its true holder.
      LOG.warn("Another process has become the {}, so this one stands by", job);
      withdraw();
      return GLANCE;
    }
  }

  private Optional<String> trouble() {
    return role == null ? Optional.empty() : role.trouble().get();
  }

  private boolean standsBy() {
    return role == null;
  }

  private void resign() {
    if (role != null) {
      Crew.close(job, role);
      role = null;
    }
  }

  private void withdraw() {
    resign();
    Candidacy ending = candidacy;
    candidacy = null;
    if (ending != null && ending.stopAsync().state() != State.FAILED) {
      ending.awaitTerminated();
    }
  }

  /** On a thread of its own, since Kafka drops a member that is busy in the middle of a vote. */
  private static final class Candidacy extends AbstractScheduledService {
    private final Lease lease;
    private volatile boolean elected;

    Candidacy(Cluster cluster, String job) {
      lease = new Lease(cluster, job);
    }

    @Override
    protected void runOneIteration() {
      elected = lease.isHeld();
    }

    @Override
    protected Scheduler scheduler() {
      return Scheduler.newFixedDelaySchedule(Duration.ZERO, GLANCE);
    }

    @Override
    protected void shutDown() {
      lease.close();
    }
  }
}
