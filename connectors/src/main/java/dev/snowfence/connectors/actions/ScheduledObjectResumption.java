package dev.snowfence.connectors.actions;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.snowflake.ScheduledObject;
import dev.snowfence.events.ActionRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Resumes a dynamic table or task that an action suspended, unless someone has changed it since.
 *
 * @param asked by a person, rather than by the deadline
 */
public record ScheduledObjectResumption(ActionRecord action, boolean asked) {
  /** A suspension that is later than this may be a person's, who was paged by the action. */
  private static final Duration SURELY_OURS = Duration.ofMinutes(1);

  /**
   * Gives {@code resumption} if the object is still as the action left it.
   *
   * @param noun what a person calls it
   * @param object null if it is not listed
   */
  public ActionPlan plan(String noun, @Nullable ScheduledObject object, ActionPlan resumption) {
    if (object == null) {
      return ActionPlan.nothing(
              "The %s is gone, or the actuator can no longer see it.".formatted(noun))
          .leaving(resumption.statements());
    }
    if (!Objects.equals(object.createdOn(), requireNonNull(action.getEarlier()).getCreatedOn())) {
      return ActionPlan.nothing("Left as it is: the %s has been replaced since.".formatted(noun));
    }
    if (!object.isSuspended()) {
      return ActionPlan.nothing("Left as it is: the %s is running already.".formatted(noun));
    }
    Instant suspended = object.lastSuspendedOn();
    if (suspended != null
        && suspended.isAfter(action.getAt().plus(ActuatorSnowflakeClient.CLOCK_SKEW))) {
      return ActionPlan.nothing("Left as it is: someone else suspended it at " + suspended + ".");
    }
    if (!asked && suspended != null && suspended.isAfter(action.getAt().plus(SURELY_OURS))) {
      return ActionPlan.nothing(
              "Left as it is: a person may have suspended it, at " + suspended + ".")
          .leaving(resumption.statements());
    }
    return resumption;
  }
}
