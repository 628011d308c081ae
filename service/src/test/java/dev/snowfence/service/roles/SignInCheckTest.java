package dev.snowfence.service.roles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SignInCheckTest {
  private volatile Instant now = Instant.parse("2026-06-29T00:00:00Z");
  private final Sandbox sandbox = Sandbox.start(() -> now);
  private final Identity user = sandbox.createReader();
  private String token = user.accessToken();
  private Optional<String> failedAction = Optional.empty();
  private final Role actuator =
      SignInCheck.around(
          new Role(() -> Duration.ZERO, () -> failedAction, () -> {}),
          new SnowflakeLogin(
              sandbox.jdbcUrl(),
              user.user(),
              Credential.accessToken(() -> token),
              null,
              null,
              Map.of()),
          () -> now);

  @AfterEach
  void closeSandbox() {
    sandbox.close();
  }

  @Test
  void aRefusedTokenShowsWithNoActionAndEndsOnceItIsMended() {
    assertThat(troubleAfter(0)).isEmpty();

    token = "revoked";
    assertThat(troubleAfter(14)).isEmpty();
    assertThat(troubleAfter(1)).get().asString().contains("Cannot sign in");
    assertThat(actuator.isImpaired().getAsBoolean()).isTrue();

    token = user.accessToken();
    assertThat(troubleAfter(1)).isEmpty();
  }

  @Test
  void aFailedActionShowsButCallsForNoStandby() {
    failedAction = Optional.of("Suspending ETL failed");

    assertThat(troubleAfter(0)).isEqualTo(failedAction);
    assertThat(actuator.isImpaired().getAsBoolean()).isFalse();
  }

  private Optional<String> troubleAfter(int minutes) {
    now = now.plus(Duration.ofMinutes(minutes));
    var unused = actuator.step().get();
    return actuator.trouble().get();
  }
}
