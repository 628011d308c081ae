package dev.snowfence.connectors.actions;

import dev.snowfence.events.Outcome;
import java.util.Optional;

/** A command or request is ruled out, or Snowflake cannot be read. Nothing has been changed. */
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

  public static void refuseIfPresent(Optional<String> reason) throws ActionRefusedException {
    if (reason.isPresent()) {
      throw refusal(reason.get());
    }
  }

  public CommandResult result() {
    return new CommandResult(outcome, String.valueOf(getMessage()));
  }
}
