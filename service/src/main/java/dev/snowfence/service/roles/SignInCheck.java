package dev.snowfence.service.roles;

import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs in as an armed actuator now and then, so a refused key shows before an action needs it. */
final class SignInCheck {
  private static final Logger LOG = LoggerFactory.getLogger(SignInCheck.class);
  private static final Duration INTERVAL = Duration.ofMinutes(15);
  private static final Duration RETRY = Duration.ofMinutes(1);

  private final SnowflakeLogin signIn;
  private final InstantSource clock;
  private Instant checkedAt = Instant.MIN;
  private Optional<String> refusal = Optional.empty();

  private SignInCheck(SnowflakeLogin signIn, InstantSource clock) {
    this.signIn = signIn;
    this.clock = clock;
  }

  /**
   * Only a failed sign-in then calls for a standby. The actuator's own trouble is on record in
   * Kafka, where a successor would find it too.
   */
  static Role around(Role actuator, SnowflakeLogin signIn, InstantSource clock) {
    SignInCheck check = new SignInCheck(signIn, clock);
    return new Role(
        () -> {
          Duration rest = actuator.step().get();
          check.runIfDue(actuator.trouble().get().isPresent());
          return rest;
        },
        () -> check.refusal.or(actuator.trouble()),
        () -> check.refusal.isPresent(),
        actuator.standsBy(),
        actuator.resources());
  }

  private void runIfDue(boolean troubled) {
    if (clock
        .instant()
        .isBefore(checkedAt.plus(troubled || refusal.isPresent() ? RETRY : INTERVAL))) {
      return;
    }
    checkedAt = clock.instant();
    try (SnowflakeSession session = new SnowflakeSession(signIn, "actuator")) {
      var unused = session.now();
      refusal = Optional.empty();
    } catch (SnowflakeException e) {
      if (refusal.isEmpty()) {
        LOG.warn("The actuator could not act, and will keep trying to sign in. {}", e.getMessage());
      }
      refusal = Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
