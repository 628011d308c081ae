package dev.snowfence.core.incidents;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Comparator.comparing;

import com.google.common.base.Ascii;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Outcome;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What is in force or waiting on a warehouse. An incident stays open while it has any.
 *
 * @param steps the latest step of each of the warehouse's commands
 */
record ActiveActions(List<ActionRecord> steps, Instant now) {
  /** Nothing shows when a person has run the SQL that was left to them. */
  private static final Duration LEFT_TO_DO_SHOWN = Duration.ofDays(1);

  /** A release that takes longer has failed, or has no actuator to make it. */
  private static final Duration RELEASE_TAKES = Duration.ofMinutes(10);

  /**
   * @param critical it will not end, or be put right, unless a person steps in
   */
  record Active(String sentence, boolean critical) {}

  /** Oldest first. */
  List<Active> of(String incidentId) {
    return steps.stream()
        .filter(step -> step.getIncidentId().equals(incidentId))
        .sorted(comparing(ActionRecord::getAt))
        .flatMap(step -> waiting(step).or(() -> inForce(step)).or(() -> leftToDo(step)).stream())
        .toList();
  }

  /** When an action of the incident last ended its queries, in epoch milliseconds, or else 0. */
  long lastAbort(String incidentId) {
    return steps.stream()
        .filter(
            step -> step.getIncidentId().equals(incidentId) && step.getOutcome() == Outcome.DONE)
        .filter(
            step ->
                step.getAction() == Action.CANCEL_QUERIES
                    || step.getAction() == Action.HOLD_WAREHOUSE)
        .mapToLong(step -> step.getAt().toEpochMilli())
        .max()
        .orElse(0);
  }

  private Optional<Active> waiting(ActionRecord step) {
    Instant expiry = step.getEndsAt();
    if (step.getOutcome() != Outcome.WAITING || expiry == null || !now.isBefore(expiry)) {
      return Optional.empty();
    }
    String action = Ascii.toLowerCase(step.getAction().name());
    return Optional.of(
        new Active(
            "%s on %s waits for approval until %s (snowfence approve %s)"
                .formatted(
                    action, step.getTarget(), expiry.truncatedTo(SECONDS), step.getCommandId()),
            false));
  }

  private Optional<Active> inForce(ActionRecord step) {
    return ActionDeadlines.of(step)
        .filter(deadline -> steps.stream().noneMatch(other -> ends(other, step)))
        .map(deadline -> inForce(step, deadline));
  }

  private Active inForce(ActionRecord step, Instant deadline) {
    String state =
        switch (step.getAction()) {
          case SUSPEND_DYNAMIC_TABLE, SUSPEND_TASK -> "suspended";
          case DISABLE_ACCELERATION -> "turned off";
          case RAISE_TARGET_LAG -> "slowed to a longer target lag";
          default -> "held";
        };
    boolean overdue = now.isAfter(deadline.plus(RELEASE_TAKES));
    String form =
        overdue
            ? "%s %s still %s, though it was to be released at %s: check the actuator (snowfence undo %s)"
            : "%s %s %s until %s (snowfence undo %s)";
    String verb = step.getOutcome() == Outcome.DONE ? "is" : "may be";
    return new Active(
        form.formatted(
            step.getTarget(), verb, state, deadline.truncatedTo(SECONDS), step.getCommandId()),
        overdue);
  }

  /** An action ends when it is reversed, or when a later one on the same target takes its place. */
  private static boolean ends(ActionRecord other, ActionRecord action) {
    if (other.getUndoes() != null) {
      return other.getOutcome() == Outcome.DONE && action.getCommandId().equals(other.getUndoes());
    }
    return other.getEarlier() != null
        && other.getAt().isAfter(action.getAt())
        && other.getTarget().equals(action.getTarget())
        && isLagChange(other) == isLagChange(action);
  }

  private static boolean isLagChange(ActionRecord step) {
    return step.getAction() == Action.RAISE_TARGET_LAG;
  }

  private Optional<Active> leftToDo(ActionRecord step) {
    if (step.getLeftToDo().isEmpty() || now.isAfter(step.getAt().plus(LEFT_TO_DO_SHOWN))) {
      return Optional.empty();
    }
    return Optional.of(
        new Active(
            "the action on %s has ended, but not all could be put back. Run this SQL, which is also in `snowfence report actions`: %s"
                .formatted(step.getTarget(), String.join(" ", step.getLeftToDo())),
            true));
  }
}
