package dev.snowfence.service.roles;

import dev.snowfence.reporting.sink.DatabaseSink;
import java.time.Duration;
import java.util.Optional;

/** Fills the folder's database. A second sink would be safe, but would only repeat the work. */
public final class SinkRole {
  private static final Duration WAIT = Duration.ofMillis(200);

  private SinkRole() {}

  public static Optional<Role> open(Installation installation) {
    return Role.alone(
        installation.folder(),
        "sink",
        () -> {
          DatabaseSink sink =
              new DatabaseSink(installation.cluster(), installation.folder().database());
          return new Role(
              () -> {
                sink.step(WAIT);
                return Duration.ZERO;
              },
              sink);
        });
  }
}
