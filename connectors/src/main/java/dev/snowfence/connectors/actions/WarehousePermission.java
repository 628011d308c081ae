package dev.snowfence.connectors.actions;

import dev.snowfence.events.Action;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the actuator may do on one warehouse.
 *
 * @param mayHold a hold stops innocent work too, so it has an opt-in of its own
 * @param holdFor null for as long as a hold may last
 */
public record WarehousePermission(Mode mode, boolean mayHold, @Nullable Duration holdFor) {
  /** From the least allowed to the most. */
  public enum Mode {
    DRY_RUN,
    APPROVAL,
    AUTOMATIC
  }

  /** With no holds. */
  public static WarehousePermission of(Mode mode) {
    return new WarehousePermission(mode, false, null);
  }

  public boolean isArmedFor(Action action) {
    return mode != Mode.DRY_RUN && (mayHold || action != Action.HOLD_WAREHOUSE);
  }
}
