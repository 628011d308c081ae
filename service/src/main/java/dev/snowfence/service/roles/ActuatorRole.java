package dev.snowfence.service.roles;

import com.google.common.collect.Maps;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actuator.Actuator;
import dev.snowfence.connectors.actuator.ActuatorSettings;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.election.ConsumerGroupParticipant;
import dev.snowfence.service.folder.ProcessLock;
import dev.snowfence.service.health.RoleHealth;
import dev.snowfence.service.yaml.SecretSettings;
import dev.snowfence.text.Text;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.LoggerFactory;

/** One account's actuator. */
public final class ActuatorRole {
  private static final Duration WAIT = Duration.ofMillis(500);

  private ActuatorRole() {}

  public static Actuator actuator(
      AccountSection account, KafkaCluster cluster, InstantSource clock) {
    ActuatorSettings settings =
        new ActuatorSettings(
            account.name(),
            account.actuator().login().orElse(null),
            account.actuator().arming(),
            account.reader().map(SnowflakeLogin::warehouse).orElse(null));
    return new Actuator(settings, cluster, clock);
  }

  public static Optional<Role> open(
      AccountSection account, Installation installation, RoleHealth health) {
    return LeaderElection.open(
        installation, name(account), () -> lead(account, installation, health));
  }

  private static Role lead(AccountSection account, Installation installation, RoleHealth health) {
    installation.cluster().framing().registerAll(); // So that a later outage holds up no action.
    ArmingSettings arming = account.actuator().arming();
    Map<String, WarehousePermission.Mode> armed = new TreeMap<>(arming.armedTasks());
    armed.putAll(Maps.transformValues(arming.armed(), WarehousePermission::mode));
    LoggerFactory.getLogger(Actuator.class)
        .info(
            "Account {}: {}",
            account.name(),
            armed.isEmpty()
                ? arming.isAllDryRun() ? "in dry run" : "in dry run for incidents"
                : "armed for " + Maps.transformValues(armed, Text::word));
    if (!arming.suspendIdle().isEmpty()) {
      LoggerFactory.getLogger(Actuator.class)
          .info(
              "Account {}: early suspension is {}",
              account.name(),
              Maps.transformValues(arming.suspendIdle(), Text::word));
    }
    Actuator actuator = actuator(account, installation.cluster(), InstantSource.system());
    Role role =
        new Role(
            () -> {
              actuator.step(WAIT);
              health.note(actuator.stop().orElse(""));
              return Duration.ZERO;
            },
            actuator::trouble,
            actuator);
    return account
        .actuator()
        .login()
        .filter(login -> !arming.isAllDryRun())
        .map(login -> SignInCheck.around(role, login, InstantSource.system()))
        .orElseGet(role::neverImpaired);
  }

  /** Answers the account's requests in this process, unless its actuator is running anywhere. */
  public static void standIn(AccountSection account, Installation installation) {
    Optional<ProcessLock> free = installation.folder().lockIfFree(name(account));
    if (free.isEmpty()) {
      return;
    }
    try (ProcessLock unused = free.get()) {
      if (installation.isEmbedded()
          || ConsumerGroupParticipant.candidates(installation.cluster(), name(account)) == 0) {
        // A missing secret must not use up the request, or the command that it would approve.
        SecretSettings.check(account.actuator().login().stream().toList());
        try (Actuator actuator =
            actuator(account, installation.cluster(), InstantSource.system())) {
          actuator.answerRequests();
        }
      }
    }
  }

  private static String name(AccountSection account) {
    return "actuator-" + account.name();
  }
}
