package dev.snowfence.connectors.actions;

import dev.snowfence.events.Outcome;

/** Snowflake's live state rules an action out, or cannot be read. Nothing has been changed. */
public final class ActionRefusedException extends Exception {

  private final Outcome outcome;

  private ActionRefusedException(Outcome outcome, String reason) {
    super(reason);
    this.outcome = outcome;
  }

  public static ActionRefusedException refusal(String reason) {
    return new ActionRefusedException(Outcome.REFUSED, reason);
  }

  public static ActionRefusedException failure(String reason) {
    return new ActionRefusedException(Outcome.FAILED, reason);
  }

  public CommandResult result() {
    return new CommandResult(outcome, String.valueOf(getMessage()));
  }
}
