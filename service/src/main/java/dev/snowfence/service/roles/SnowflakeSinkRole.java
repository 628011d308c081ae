package dev.snowfence.service.roles;

import dev.snowfence.connectors.snowflakesink.SnowflakeSink;
import dev.snowfence.kafka.KafkaCluster;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/** Fills tables in Snowflake, on a thread apart from the database's sink. */
public final class SnowflakeSinkRole {
  private static final Duration REST = Duration.ofMillis(500);

  private SnowflakeSinkRole() {}

  public static Optional<Role> open(SnowflakeSink.Settings settings, Installation installation) {
    return LeaderElection.open(
        installation, settings.job() + "-leader", () -> lead(settings, installation.cluster()));
  }

  private static Role lead(SnowflakeSink.Settings settings, KafkaCluster cluster) {
    SnowflakeSink sink = new SnowflakeSink(settings, cluster, InstantSource.system());
    return new Role(
        () -> {
          sink.step();
          return REST;
        },
        sink::trouble,
        () -> {});
  }
}
