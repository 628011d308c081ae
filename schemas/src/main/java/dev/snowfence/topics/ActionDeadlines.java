package dev.snowfence.topics;

import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.EarlierSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** How long an action may stay in force. */
public final class ActionDeadlines {
  public static final Duration LONGEST_HOLD = Duration.ofDays(7);

  /** Half of the shortest retention that the sources of a dynamic table or a stream can have. */
  public static final Duration LONGEST_TABLE_ACTION = Duration.ofHours(12);

  /** An idle warehouse may be busy again at any moment, so a routine suspend is soon stale. */
  public static final Duration SUSPEND_COMMAND_LIFE = Duration.ofSeconds(30);

  private ActionDeadlines() {}

  /**
   * For how long evidence can bear a command. Only the views show acceleration and a serverless
   * task's credits, hours late, so for those the actuator must see that the waste goes on.
   */
  public static Duration lifeOfEvidence(Action action, String warehouse) {
    if (action == Action.DISABLE_ACCELERATION) {
      return Duration.ofHours(12);
    }
    return action == Action.SUSPEND_TASK && warehouse.isEmpty()
        ? Duration.ofHours(6)
        : Duration.ofMinutes(30);
  }

  /**
   * When the action that this step began is released. Empty if the step leaves nothing in force, as
   * a cancel and a plain suspend do. A step that was recorded with no deadline gets the longest.
   */
  public static Optional<Instant> of(ActionRecord step) {
    EarlierSettings earlier = step.getEarlier();
    if (earlier == null || (step.getAction() == Action.SUSPEND_WAREHOUSE && !earlier.getHeld())) {
      return Optional.empty();
    }
    Duration longest = earlier.getHeld() ? LONGEST_HOLD : LONGEST_TABLE_ACTION;
    return Optional.of(step.getEndsAt() == null ? step.getAt().plus(longest) : step.getEndsAt());
  }
}
