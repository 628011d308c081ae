package dev.snowfence.service.roles;

import dev.snowfence.reporting.sink.ChargebackPublisher;
import dev.snowfence.reporting.sink.SinkProgress;
import dev.snowfence.service.config.Configuration;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Publishes the chargeback when it starts and then each hour, once the database has caught up. */
public final class ChargebackRole {
  private final SinkProgress sink;
  private final ChargebackPublisher publisher;
  private @Nullable BooleanSupplier caughtUp;

  private ChargebackRole(SinkProgress sink, ChargebackPublisher publisher) {
    this.sink = sink;
    this.publisher = publisher;
  }

  public static Optional<Role> open(Configuration configuration, Installation installation) {
    return Role.alone(
        installation.folder(),
        "chargeback",
        () -> {
          SinkProgress sink =
              new SinkProgress(installation.cluster(), installation.folder().database());
          return new Role(
              new ChargebackRole(sink, publisher(configuration, installation))::step, sink);
        });
  }

  public static ChargebackPublisher publisher(
      Configuration configuration, Installation installation) {
    return new ChargebackPublisher(
        installation.cluster(), installation.folder().database(), configuration.pricesAndOwners());
  }

  private Duration step() {
    if (caughtUp == null) {
      caughtUp = sink.caughtUp();
    }
    if (!caughtUp.getAsBoolean()) {
      return Duration.ofSeconds(1);
    }
    caughtUp = null;
    publisher.publish();
    return Duration.ofHours(1);
  }
}
