package dev.snowfence.connectors.actuator;

import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.snowflake.Identifiers;
import org.jspecify.annotations.Nullable;

/**
 * One account's actuator.
 *
 * @param signIn the actuator's own identity, on the polling warehouse; a dry run needs none
 * @param pollingWarehouse written as in SQL; the actuator never touches it
 */
public record ActuatorSettings(
    String account,
    @Nullable SnowflakeLogin signIn,
    ArmingSettings arming,
    @Nullable String pollingWarehouse) {

  public ActuatorSettings {
    if (signIn == null && !arming.isAllDryRun()) {
      throw new IllegalArgumentException(
          "The actuator of account '%s' is armed, so it needs a Snowflake user of its own"
              .formatted(account));
    }
  }

  /** Ignores case, so that a slip in the configuration errs towards refusing. */
  boolean pollsOn(String warehouse) {
    return pollingWarehouse != null
        && Identifiers.resolve(pollingWarehouse).equalsIgnoreCase(warehouse);
  }
}
