package dev.snowfence.service.roles;

import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.kafka.FencedException;
import dev.snowfence.service.election.ConsumerGroupParticipant;
import dev.snowfence.service.election.ElectionParticipant;
import dev.snowfence.service.election.FileLockParticipant;
import dev.snowfence.service.election.HandoverRule;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A role that one process plays, while the others stand by. The election only says whose turn it
 * is: what keeps a former leader from writing is that the role fences it.
 */
final class LeaderElection {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

  private final ElectionParticipant participant;
  private final String job;
  private final Supplier<Role> opener;
  private final InstantSource clock;
  private final HandoverRule handover = new HandoverRule();
  private boolean leads;
  private @Nullable Role role;

  private LeaderElection(
      ElectionParticipant participant, String job, Supplier<Role> opener, InstantSource clock) {
    this.participant = participant;
    this.job = job;
    this.opener = opener;
    this.clock = clock;
  }

  /** All who use an embedded broker share its folder, whose lock then decides alone. */
  static Optional<Role> open(Installation installation, String job, Supplier<Role> opener) {
    InstantSource clock = InstantSource.system();
    Supplier<Role> announced =
        () -> {
          LOG.info("This process is now the {}", job);
          return opener.get();
        };
    Supplier<Role> onCluster =
        () -> of(new ConsumerGroupParticipant(installation.cluster(), job), job, announced, clock);
    ElectionParticipant inFolder = new FileLockParticipant(installation.folder(), job);
    return Optional.of(of(inFolder, job, installation.isEmbedded() ? opener : onCluster, clock));
  }

  static Role of(
      ElectionParticipant participant, String job, Supplier<Role> opener, InstantSource clock) {
    LeaderElection election = new LeaderElection(participant, job, opener, clock);
    return new Role(
        election::step,
        election::trouble,
        election::isImpaired,
        election::standsBy,
        election::withdraw);
  }

  private Duration step() {
    if (!isElected()) {
      return CHECK_INTERVAL;
    }
    Duration rest;
    try {
      role = role == null ? opener.get() : role;
      rest = role.step().get();
    } catch (FencedException e) {
      // The election may still name this process, and to open the role again would fence its true
      // holder.
      LOG.warn("Another process has become the {}, so this one stands by", job);
      withdraw();
      return CHECK_INTERVAL;
    } catch (RuntimeException fault) {
      if (RetryableFaults.mayPass(fault) && handsOver(ErrorMessages.of(fault))) {
        return CHECK_INTERVAL;
      }
      throw fault;
    }
    if (isImpaired()) {
      return handsOver(trouble().orElse("")) ? CHECK_INTERVAL : rest;
    }
    handover.worked(clock.instant());
    return rest;
  }

  private boolean isElected() {
    boolean led = leads;
    leads = false;
    try {
      leads = participant.isElected(handover.isStandby(clock.instant()));
    } finally {
      if (!leads) {
        resign();
      }
    }
    if (leads && !led) {
      handover.elected();
    }
    return leads;
  }

  private boolean handsOver(String why) {
    if (!handover.failed(clock.instant()) || !hasStandby()) {
      return false;
    }
    LOG.warn("The {} keeps failing here, so a standby takes over. {}", job, why);
    withdraw();
    handover.handedOver(clock.instant());
    return true;
  }

  private boolean hasStandby() {
    try {
      return participant.hasStandby();
    } catch (KafkaException e) {
      return false; // The role's own fault is the one to tell.
    }
  }

  private Optional<String> trouble() {
    return role == null ? Optional.empty() : role.trouble().get();
  }

  private boolean isImpaired() {
    return role != null && role.isImpaired().getAsBoolean();
  }

  private boolean standsBy() {
    return role == null || role.standsBy().getAsBoolean();
  }

  private void resign() {
    if (role != null) {
      RoleSupervisor.close(job, role);
      role = null;
    }
  }

  /** The role is closed first, so no two processes play it. */
  private void withdraw() {
    resign();
    leads = false;
    participant.withdraw();
  }
}
