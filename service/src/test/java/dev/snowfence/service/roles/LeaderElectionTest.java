package dev.snowfence.service.roles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.kafka.FencingWriter;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaFutures;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.election.ConsumerGroupParticipant;
import dev.snowfence.service.election.ElectionParticipant;
import dev.snowfence.service.health.RoleHealth;
import dev.snowfence.service.health.RoleHealth.State;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.GroupState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedBroker.class)
@Timeout(120)
class LeaderElectionTest {
  private final List<String> terms = new CopyOnWriteArrayList<>();
  private volatile Instant now = Instant.EPOCH;
  private KafkaCluster cluster;

  @BeforeEach
  void hearOfVotesPromptly(KafkaCluster shared) {
    String address = shared.clientSettings().get("bootstrap.servers");
    cluster =
        new KafkaCluster(
            Map.of("bootstrap.servers", address, "heartbeat.interval.ms", "100"), shared.prefix());
  }

  @Test
  void aSecondInstanceStandsByUntilTheFirstHasGone() throws InterruptedException {
    try (RoleSupervisor second = new RoleSupervisor(new CompletableFuture<>());
        Admin admin = cluster.admin()) {
      RoleHealth standby;
      try (RoleSupervisor first = new RoleSupervisor(new CompletableFuture<>())) {
        RoleHealth holder = stand(first, "first");
        first.await(() -> holder.state() == State.WORKING);
        standby = stand(second, "second");
        second.await(() -> bothHaveVoted(admin));

        assertThat(standby.state()).isEqualTo(State.STANDING_BY);
        assertThat(terms).containsExactly("first");
      }
      second.await(() -> standby.state() == State.WORKING);
    }

    assertThat(terms).containsExactly("first", "second");
  }

  @Test
  void anInstanceThatWasFencedLivesOnAndIsElectedAgain() throws InterruptedException {
    try (RoleSupervisor supervisor = new RoleSupervisor(new CompletableFuture<>())) {
      RoleHealth roleHealth = stand(supervisor, "only");
      supervisor.await(() -> roleHealth.state() == State.WORKING);

      new FencingWriter(cluster, "job", null).open().close();

      supervisor.await(() -> terms.size() == 2 && roleHealth.state() == State.WORKING);
      assertThat(roleHealth.faults()).isZero();
    }
  }

  @Test
  void aLeaderThatKeepsFailingHandsOverAndReturnsOnlyToAVacantRole() throws InterruptedException {
    try (RoleSupervisor first = new RoleSupervisor(new CompletableFuture<>());
        Admin admin = cluster.admin()) {
      RoleHealth broken = stand(first, "broken");
      first.await(() -> broken.state() == State.FAILING);
      try (RoleSupervisor second = new RoleSupervisor(new CompletableFuture<>())) {
        RoleHealth sound = stand(second, "sound");
        second.await(() -> bothHaveVoted(admin));

        now = now.plusSeconds(60);

        second.await(() -> sound.state() == State.WORKING && broken.state() == State.STANDING_BY);
      }
      first.await(() -> broken.state() == State.FAILING);
    }

    assertThat(terms).containsExactly("broken", "sound", "broken");
  }

  private RoleHealth stand(RoleSupervisor supervisor, String name) {
    RoleHealth roleHealth = new RoleHealth(name, "", InstantSource.system());
    ElectionParticipant candidacy = new ConsumerGroupParticipant(cluster, "job");
    supervisor.start(
        roleHealth,
        () -> Optional.of(LeaderElection.of(candidacy, "job", () -> writing(name), () -> now)));
    return roleHealth;
  }

  private Role writing(String name) {
    FencingWriter sole = new FencingWriter(cluster, "job", null);
    UsageWriter writer = sole.open();
    terms.add(name);
    return new Role(
        () -> {
          try {
            sole.commit(writer);
            return Duration.ofMillis(200);
          } catch (RuntimeException e) {
            throw sole.explain(e);
          }
        },
        () -> Optional.of("Snowflake refuses the key").filter(why -> name.equals("broken")),
        writer);
  }

  private boolean bothHaveVoted(Admin admin) {
    return KafkaFutures.await(admin.describeConsumerGroups(List.of(cluster.prefix() + "job")).all())
        .values()
        .stream()
        .anyMatch(group -> group.groupState() == GroupState.STABLE && group.members().size() == 2);
  }
}
